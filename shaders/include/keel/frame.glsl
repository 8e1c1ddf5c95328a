// The frame's constants at binding 0, reads that stay within a narrowed scene, and positions.
#ifndef KEEL_FRAME_GLSL
#define KEEL_FRAME_GLSL
#include "constants.glsl"

layout(binding = 0, std140) uniform KeelFrameBlock { KeelFrame keel; };

// Threads come in whole work groups, so a pass starts by asking whether its pixel exists.
bool keelInside(ivec2 pixel, ivec2 size) { return all(lessThan(uvec2(pixel), uvec2(size))); }

// The part in use of an image of SizeOfScene(divisor). The rest of it holds anything, NaN included.
ivec2 keelSceneSize(int divisor) { return (keel.sceneSize + divisor - 1) / divisor; }

// Reads the texel nearest to a pixel within the part in use.
vec4 keelFetch(sampler2D image, ivec2 pixel, ivec2 inUse) { return texelFetch(image, clamp(pixel, ivec2(0), inUse - 1), 0); }
vec4 keelFetchScene(sampler2D image, ivec2 pixel) { return keelFetch(image, pixel, keel.sceneSize); }

// Filters bilinearly, with uv from 0 to 1 across the part in use. A sampler would not do: its
// tap past the edge has no weight, but may be NaN.
vec4 keelSample(sampler2D image, vec2 uv, ivec2 inUse) {
    vec2 point = uv * vec2(inUse) - 0.5, t = fract(point);
    ivec2 p = ivec2(floor(point));
    return mix(mix(keelFetch(image, p, inUse), keelFetch(image, p + ivec2(1, 0), inUse), t.x),
        mix(keelFetch(image, p + ivec2(0, 1), inUse), keelFetch(image, p + 1, inUse), t.x), t.y);
}

// Reversed: 1 is the near plane, and 0 is the sky.
float keelFetchDepth(sampler2D depth, ivec2 pixel) { return keelFetchScene(depth, pixel).r; }

// The scene's pixel under a pixel of the output.
ivec2 keelScenePixel(ivec2 outputPixel) { return (2 * outputPixel + 1) * keel.sceneSize / (2 * keel.outputSize); }

// Where on the screen a pixel of the scene lies, from 0 to 1 and without jitter.
vec2 keelScreenUV(ivec2 pixel) { return (vec2(pixel) + 0.5 - keel.jitter) / vec2(keel.sceneSize); }

// The surface at a pixel of the scene, for either kind of camera. The sky is very far, and finite.
vec3 keelViewPosition(ivec2 pixel, float depth) {
    vec4 view = keel.clipToView * vec4(keelScreenUV(pixel) * 2.0 - 1.0, max(depth, 1e-12), 1.0);
    return view.xyz / view.w;
}

vec3 keelWorldPosition(ivec2 pixel, float depth) { return (keel.viewToWorld * vec4(keelViewPosition(pixel, depth), 1.0)).xyz; }

// How far a surface that stands still has come since the last frame, in screens.
vec2 keelCameraMotion(ivec2 pixel, float depth) {
    vec4 was = keel.viewToPreviousClip * vec4(keelViewPosition(pixel, depth), 1.0);
    return was.w > 0.0 ? keelScreenUV(pixel) - (was.xy / was.w * 0.5 + 0.5) : vec2(1.0);
}

#endif
