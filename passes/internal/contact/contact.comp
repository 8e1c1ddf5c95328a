#version 460
// Traces a short way toward the sun, for shadows finer than a map's texels. Only pixels with
// GBufferB's bit cast them.
#include "march.glsl"
#include "surfaces.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(r8) uniform writeonly image2D lit;

const float REACH = 0.3;     // In metres.
const float THICKNESS = 0.1; // How deep a surface is taken to be.
const int STEPS = 16;

float trace(ivec2 pixel, float depth) {
    vec3 p = viewPosition(pixel, depth), n = mat3(frame.worldToView) * unpackNormal(fetchScene(gbufferA, pixel));
    ScreenRay ray = screenRay(p, mat3(frame.worldToView) * frame.toSun, REACH);
    float noise = gradientNoise(vec2(pixel), frame.sequence);
    for (int i = 0; i < STEPS; i++) {
        float t = (float(i) + noise) / float(STEPS);
        ivec2 there = pixelAlong(ray, t);
        vec3 surface = viewPosition(there, fetchDepth(sceneDepth, there));
        float behind = distanceAlong(ray, t) + surface.z;
        // What does not rise from the point's own plane is that plane, seen at a slant.
        if (behind <= 0.0 || behind > THICKNESS || dot(direction(surface - p), n) < 0.15) continue;
        if (fetchSurface(there, 0u).castsContactShadow) return smoothstep(0.7, 1.0, t);
    }
    return 1.0;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    float depth = fetchDepth(sceneDepth, pixel);
    imageStore(lit, pixel, vec4(depth > 0.0 ? trace(pixel, depth) : 1.0));
}
