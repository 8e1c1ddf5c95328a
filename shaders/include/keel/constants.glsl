// What a custom pass knows of the frame. Members are only ever added, at the end, so compiled
// shaders keep working.
#ifndef KEEL_CONSTANTS_GLSL
#define KEEL_CONSTANTS_GLSL

// View space looks along -Z with +Y up. Clip space is Vulkan's, with +Y down and reversed Z.
struct KeelFrame {
    mat4 worldToView;
    mat4 viewToWorld;
    mat4 viewToClip;         // Without jitter, like the next two.
    mat4 clipToView;
    mat4 viewToPreviousClip; // To the last frame's camera.
    ivec2 sceneSize;         // The pixels in use of a scene-sized image.
    ivec2 previousSceneSize; // The same in the last frame.
    ivec2 outputSize;
    vec2 jitter;             // How far the scene's image is shifted, in its pixels.
    float time;              // The sum of Render's dt since SetPasses, in seconds.
    float deltaTime;
    float exposure;          // SceneColor and Resolved hold cd/m² times this.
    uint age;                // Frames since a cut or a fresh start. At 0, a history is worthless.
};

#endif
