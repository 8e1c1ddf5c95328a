#ifndef MOTION_GLSL
#define MOTION_GLSL
#include "frame.glsl"
#include "gbuffer.glsl"

// How far a pixel has moved since the last frame, in screens, given GBufferA, B and F.
vec2 fetchMotion(sampler2D a, sampler2D b, sampler2D f, ivec2 pixel, float depth) {
    if (depth > 0.0 && (unpackMask(fetchScene(a, pixel), fetchScene(b, pixel)) & HAS_VELOCITY) != 0u) {
        return unpackVelocity(fetchScene(f, pixel).rg);
    }
    return cameraMotion(pixel, depth);
}

#endif
