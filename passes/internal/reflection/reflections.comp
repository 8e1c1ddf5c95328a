#version 460
// Gathers what each pixel reflects: the screen where a ray found something, then probes, then the sky.
// It also smooths the noise of those rays, and of ambient occlusion.
#include "baked.glsl"
#include "environment.glsl"
#include "exposure.glsl"
#include "surfaces.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const bool OCCLUDED = true;
layout(constant_id = 1) const bool TRACED = true;

uniform sampler2D noisyOcclusion;
uniform sampler2D rays;
layout(rgba16f) uniform writeonly image2D ambient;

vec3 fitToBake(vec3 reflected, Surface s, vec3 p) {
    float baked = s.irradiance / (PI * preExposure()), share = 1.0;
    if ((s.mask & BAKED) == 0u) {
        ProbeLight probes = readProbes(p, s.normal, s.normal);
        baked = luminance(probes.front), share = probes.share;
    }
    return mix(reflected, fitReflection(reflected, baked, luminance(diffuseRadiance(p, s.normal))), share);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    float depth = fetchDepth(sceneDepth, pixel);
    if (depth == 0.0) {
        imageStore(ambient, pixel, vec4(0.0, 0.0, 0.0, 1.0));
        return;
    }
    Surface s = fetchSurface(pixel, HAS_CUSTOM);
    vec3 p = viewPosition(pixel, depth), plane = mat3(frame.worldToView) * s.normal * pixelsPerMetre(-p.z).y;
    float roughness = topRoughness(s);

    // Neighbours count if they lie within a few pixels of this one's plane. A mirror takes none of their rays.
    vec4 hits = vec4(0.0);
    float open = 0.0, hitWeight = 0.0, openWeight = 0.0;
    for (int i = 0; i < 9 && (OCCLUDED || TRACED); i++) {
        ivec2 there = pixel + ivec2(i % 3, i / 3) - 1;
        float weight = i == 4 ? 1.0 : saturate(2.0 - 0.5 * abs(dot(viewPosition(there, fetchDepth(sceneDepth, there)) - p, plane)));
        if (OCCLUDED) open += fetchScene(noisyOcclusion, there).r * weight, openWeight += weight;
        if (i != 4) weight *= saturate(6.0 * roughness - 0.4);
        if (TRACED) hits += fetchScene(rays, there) * weight, hitWeight += weight;
    }
    vec3 reflected = glossyRadiance(worldPoint(p), lobeDirection(s.normal, worldVector(viewToEye(p)), roughness), roughness);
    reflected = (BAKED_SCENE ? fitToBake(reflected, s, worldPoint(p)) : reflected) * preExposure();
    if (hits.a > 0.0) reflected = mix(reflected, hits.rgb / hits.a, hits.a / hitWeight);
    imageStore(ambient, pixel, vec4(forHalf(reflected), OCCLUDED ? open / openWeight : 1.0));
}
