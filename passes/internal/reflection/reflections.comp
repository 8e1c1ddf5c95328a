#version 460
// Gathers what each pixel reflects: the screen where a ray found something, then probes, then the sky.
// It also smooths the noise of those rays, and of ambient occlusion. With GI, it takes traced rays instead.
#include "baked.glsl"
#include "environment.glsl"
#include "exposure.glsl"
#include "surfaces.glsl"
#include "reflector.glsl"

const int GROUP = 16, SIDE = GROUP + 2;

layout(local_size_x = GROUP, local_size_y = GROUP) in;

layout(constant_id = 0) const bool OCCLUDED = true;
layout(constant_id = 1) const bool ON_SCREEN = true;
layout(constant_id = 2) const bool TRACED = true;

uniform sampler2D noisyOcclusion;
uniform sampler2D rays;
uniform sampler2D gathered;
layout(rgba16f) uniform writeonly image2D ambient;

shared vec2 neighbours[SIDE * SIDE]; // A distance along the view, and the occlusion there.

// A wide lobe sees what a matte surface does. The nearer that is to the open sky's light, the more it shows the sky.
vec3 fromGathered(vec3 matte, vec3 sky, vec3 n) {
    float ratio = luminance(matte) / max(luminance(diffuseSky(n)), 1e-20);
    return mix(matte, sky * min(ratio, 2.0), smoothstep(0.3, 0.9, min(ratio, 1.0 / max(ratio, 1e-20))));
}

// What the lobe sees if no ray is traced, in cd/m².
vec3 estimate(Surface s, ivec2 pixel, vec3 p, vec3 v, vec3 sky) {
    ProbeLight probes = ProbeLight(vec3(s.irradiance / (PI * preExposure())), vec3(0.0), vec4(0.0), float(BAKED_SCENE));
    if (BAKED_SCENE && (s.mask & BAKED) == 0u) probes = readProbes(p, s.normal, s.normal);
    bool hasGI = TRACED && enabled(FEATURE_GI);
    Surroundings here = BAKED_SCENE ? surroundingsOf(p) : openSurroundings(p);
    vec3 around = hasGI && probes.share == 0.0 ? vec3(0.0) : glossyRadiance(here, topGloss(s), v);
    vec3 live = hasGI ? fromGathered(fetchScene(gathered, pixel).rgb / preExposure(), sky, s.normal) : around;
    return BAKED_SCENE ? mix(live, fitReflection(around, luminance(probes.front), luminance(diffuseRadiance(here, s.normal))), probes.share) : live;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    float depth = fetchDepth(sceneDepth, pixel);
    Surface s = fetchWholeSurface(pixel, HAS_CUSTOM);
    for (int i = int(gl_LocalInvocationIndex); i < SIDE * SIDE && (OCCLUDED || ON_SCREEN); i += GROUP * GROUP) {
        ivec2 there = ivec2(gl_WorkGroupID.xy) * GROUP - 1 + ivec2(i % SIDE, i / SIDE);
        neighbours[i] = vec2(viewDistance(fetchDepth(sceneDepth, there)), OCCLUDED ? fetchScene(noisyOcclusion, there).r : 1.0);
    }
    barrier();
    if (!inScene(pixel)) return;
    if (depth == 0.0) {
        imageStore(ambient, pixel, vec4(0.0, 0.0, 0.0, 1.0));
        return;
    }
    vec3 p = viewPosition(pixel, depth), plane = mat3(frame.worldToView) * s.normal * pixelsPerMetre(-p.z).y;
    float roughness = topRoughness(s);

    // Neighbours count if they lie within a few pixels of this one's plane. A mirror takes none of their rays.
    vec4 hits = vec4(0.0);
    vec2 perPixel = 2.0 * frame.unproject / vec2(frame.sceneSize) * plane.xy; // Of the plane's equation, at a distance of 1.
    float across = dot(viewPoint(vec2(pixel) + 0.5, 1.0).xy, plane.xy), open = 0.0, hitWeight = 0.0, openWeight = 0.0;
    [[unroll]] for (int i = 0; i < 9 && (OCCLUDED || ON_SCREEN); i++) {
        ivec2 offset = ivec2(i % 3, i / 3), there = pixel + offset - 1, place = ivec2(gl_LocalInvocationID.xy) + offset;
        vec2 other = neighbours[place.y * SIDE + place.x];
        float aside = (across + dot(perPixel, vec2(offset - 1))) * (orthographic() ? 1.0 : other.x);
        float weight = i == 4 ? 1.0 : saturate(2.0 - 0.5 * abs(aside - plane.z * other.x - dot(p, plane)));
        open += other.y * weight, openWeight += weight;
        if (i != 4) weight *= saturate(6.0 * roughness - 0.4);
        if (ON_SCREEN) hits += fetchScene(rays, there) * weight, hitWeight += weight;
    }
    vec3 v = worldVector(viewToEye(p)), sky = TRACED && enabled(FEATURE_GI) ? glossySky(topGloss(s), v) : vec3(0.0);
    vec3 reflected = estimate(s, pixel, worldPoint(p), v, sky) * preExposure();
    if (hits.a > 0.0) reflected = mix(reflected, hits.rgb / hits.a, hits.a / hitWeight);
    if (TRACED && enabled(FEATURE_GI) && tracedShare(s) > 0.0) {
        hits = fetchScene(rays, pixel);
        reflected = mix(reflected, hits.rgb + (1.0 - hits.a) * sky * preExposure(), tracedShare(s));
    }
    imageStore(ambient, pixel, vec4(forHalf(reflected), OCCLUDED ? open / openWeight : 1.0));
}
