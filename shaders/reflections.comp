#version 460
// Gathers what each pixel reflects of its surroundings, and smooths its ambient occlusion.
#include "environment.glsl"
#include "exposure.glsl"
#include "gbuffer.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const bool OCCLUDED = true;

layout(binding = 2) uniform sampler2D sceneDepth;
layout(binding = 3) uniform sampler2D gbufferA;
layout(binding = 4) uniform sampler2D gbufferB;
layout(binding = 5) uniform sampler2D noisyOcclusion;
layout(binding = 6) uniform samplerCube prefiltered;
layout(binding = 7, rgba16f) uniform writeonly image2D ambient;

// Averages the 3×3 pixels that lie near this one's plane.
float smoothOcclusion(ivec2 pixel, vec3 p, vec3 n) {
    vec2 sum = vec2(0.0);
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            ivec2 there = pixel + ivec2(x, y);
            float height = dot(viewPosition(there, fetchDepth(sceneDepth, there)) - p, n) * pixelsPerMetre(-p.z).y;
            sum += vec2(fetchScene(noisyOcclusion, there).r, 1.0) * saturate(2.0 - 0.5 * abs(height));
        }
    }
    return sum.x / max(sum.y, 1.0);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    float depth = fetchDepth(sceneDepth, pixel);
    vec4 result = vec4(0.0, 0.0, 0.0, 1.0);
    if (depth > 0.0) {
        vec3 p = viewPosition(pixel, depth);
        vec3 n = unpackNormal(fetchScene(gbufferA, pixel));
        float roughness = fetchScene(gbufferB, pixel).b;
        vec3 lobe = lobeDirection(n, worldVector(viewToEye(p)), roughness);
        result.rgb = forHalf(glossyRadiance(prefiltered, lobe, roughness) * preExposure());
        if (OCCLUDED) result.a = smoothOcclusion(pixel, p, mat3(frame.worldToView) * n);
    }
    imageStore(ambient, pixel, result);
}
