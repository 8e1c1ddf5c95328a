// The view's constants, and the geometry of the screen.
//
// Go gives bindings by name, so a feature's compute shader need not number its own. The files in
// this folder do, under 32 if they are includes, since a custom material must agree with the standard one.
#ifndef FRAME_GLSL
#define FRAME_GLSL
#include "layout.glsl"
#include "math.glsl"

layout(binding = 0, std140) uniform FrameBlock { Frame frame; };

bool enabled(int feature) { return (frame.features & feature) != 0u; }

// Whether a light reaches a mesh that has these flags in its appearance.
bool shinesOn(uint ignoredLayers, uint appearance) { return !enabled(FEATURE_SELECTIVE_LIGHTS) || (appearance & ~ignoredLayers & ALL_LAYERS) != 0u; }

bool inScene(ivec2 pixel) { return all(lessThan(uvec2(pixel), uvec2(frame.sceneSize))); }
bool inOutput(ivec2 pixel) { return all(lessThan(pixel, frame.outputSize)); }

// Bounds are a left, top, right and bottom.
bool within(ivec4 bounds, ivec2 pixel) { return all(greaterThanEqual(pixel, bounds.xy)) && all(lessThan(pixel, bounds.zw)); }

// Reads a scene-sized target. Only a part of one is in use, and the rest holds anything at all,
// so every read goes through here.
vec4 fetchScene(sampler2D target, ivec2 pixel) {
    return texelFetch(target, clamp(pixel, ivec2(0), frame.sceneSize - 1), 0);
}

// Depth is reversed: 1 is the near plane, and 0 is the sky.
float fetchDepth(sampler2D depth, ivec2 pixel) { return fetchScene(depth, pixel).r; }

bool orthographic() { return frame.far != 0.0; }

// How far in front of the camera's plane a depth is.
float viewDistance(float depth) {
    return orthographic() ? mix(frame.far, frame.near, depth) : frame.near / max(depth, 1e-12);
}

// Where on the screen, from 0 to 1 and without jitter, a point of the scene's image lies.
vec2 screenUV(vec2 point) { return (point - frame.jitter) / vec2(frame.sceneSize); }

// The view-space position behind a point of the scene's image.
vec3 viewPoint(vec2 point, float distance) {
    vec2 xy = (screenUV(point) * 2.0 - 1.0 - frame.axis) * frame.unproject;
    return vec3(orthographic() ? xy : xy * distance, -distance);
}

vec3 viewPosition(ivec2 pixel, float depth) { return viewPoint(vec2(pixel) + 0.5, viewDistance(depth)); }

// The unit vector from a position to the eye, both in view space.
vec3 viewToEye(vec3 position) { return orthographic() ? vec3(0.0, 0.0, 1.0) : direction(-position); }

// How many scene pixels a metre covers at a distance. Y is negative, since rows count downward.
vec2 pixelsPerMetre(float distance) {
    return 0.5 * vec2(frame.sceneSize) / frame.unproject / (orthographic() ? 1.0 : distance);
}

vec3 worldPoint(vec3 view) { return (frame.viewToWorld * vec4(view, 1.0)).xyz; }
vec3 worldVector(vec3 view) { return mat3(frame.viewToWorld) * view; }

// The point of the scene's image at which a view-space position is drawn.
vec2 imagePoint(vec3 view) {
    return (view.xy / frame.unproject / (orthographic() ? 1.0 : -view.z) * 0.5 + (0.5 + 0.5 * frame.axis)) * vec2(frame.sceneSize) + frame.jitter;
}

bool isClipped(vec3 p) { return dot(frame.clip, vec4(p, 1.0)) < 0.0; }

// From where to where a clip plane keeps a ray, in lengths of its direction.
vec2 unclippedSpan(vec4 plane, vec3 origin, vec3 along) {
    float height = dot(plane, vec4(origin, 1.0)), climb = dot(plane.xyz, along), crossing = -height / (abs(climb) > 1e-20 ? climb : -1e-20);
    return climb > 1e-20 ? vec2(crossing, 1e20) : vec2(-1e20, crossing);
}

// The nearest distance to some other, behind a point of the scene's image, that the view does not clip.
float unclippedDistance(vec2 point, float distance) {
    vec3 start = viewPoint(point, 0.0);
    vec2 span = unclippedSpan(frame.clip, worldPoint(start), worldVector(viewPoint(point, 1.0) - start));
    return min(max(distance, span.x), max(span.y, 0.0));
}

// The scene's pixel under an output pixel.
ivec2 scenePixel(ivec2 outputPixel) { return (2 * outputPixel + 1) * frame.sceneSize / (2 * frame.outputSize); }

// How far a point of the image has come since the last frame, in screens, given where it was.
vec2 motionFrom(vec2 point, vec4 previousClip) {
    if (previousClip.w <= 0.0) return vec2(1.0); // It was behind the camera.
    return screenUV(point) - (previousClip.xy / previousClip.w * 0.5 + 0.5);
}

// The motion of a surface that stands still.
vec2 cameraMotion(ivec2 pixel, float depth) {
    return motionFrom(vec2(pixel) + 0.5, frame.viewToPreviousClip * vec4(viewPosition(pixel, depth), 1.0));
}

#endif
