#version 460
// Samples the volume of shadows, which lights.glsl explains. A froxel is sampled only where the camera
// sees, so no light comes from behind a wall.
#define MAPS_BY_FOOTPRINT
#include "material.glsl"
#include "rays.glsl"
#include "lights.glsl"
#include "sampler.glsl"
#include "samples.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler3D lastVolume;
layout(rgba16f) uniform writeonly image3D meanVolume;

const uint SAMPLES = 2u;

// What a light sends to a point, in proportion to the others of its part of the volume.
vec3 estimate(uint i, vec3 p, bool ofCascades) {
    bool sun = i < frame.suns;
    vec3 l = lights[i].position - p;
    if (!sun && dot(l, l) >= square(lights[i].range) || lights[i].caster == 0u || (lights[i].faces != 0u) != ofCascades) return vec3(0.0);
    return sun ? lights[i].color : lampLux(lights[i], p, l);
}

void main() {
    ivec3 size = imageSize(meanVolume) / ivec3(1, 1, 2), texel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(texel.xy, size.xy))) return;
    bool ofCascades = texel.z < size.z;
    vec3 froxel = vec3(texel.xy, texel.z % size.z);
    vec4 shadowed = vec4(0.0), whole = vec4(0.0);
    for (uint turn = 0u; turn < SAMPLES; turn++) {
        samplerSeed = hashed(texel.x + hashed(texel.y + hashed(texel.z))), samplerIndex = tracing.clock * SAMPLES + turn;
        vec2 choice = nextPair(), u = nextPair();
        vec3 place = (froxel + vec3(nextPair(), choice.y)) / vec3(size);
        ivec2 pixel = ivec2(place.xy * vec2(frame.sceneSize));
        float surface = viewDistance(fetchDepth(sceneDepth, pixel)), sum = 0.0;
        vec3 p = worldPoint(viewPoint(vec2(pixel) + 0.5, min(unclippedDistance(vec2(pixel) + 0.5, volumeDistance(place.z)), surface - 0.02 * abs(surface)))), all = vec3(0.0), light = all;
        uint chosen = 0u;
        for (uint i = 0u; i < (ofCascades ? frame.suns : frame.lights); i++) {
            vec3 one = estimate(i, p, ofCascades);
            float weight = largest(one);
            if (weight > 0.0 && takes(weight / (sum += weight), choice.x)) chosen = i, light = one / weight;
            all += one;
        }
        if (sum == 0.0) continue;

        Light source = lights[chosen];
        int map = ofCascades ? cascadeAt(source, p, 0.0) : NO_MAP;
        Ray ray = Ray(p, normalize(basisAround(-source.direction) * vec3(source.extent * onDisc(u), 1.0)), 1e30, tracing.sunRay, 0u);
        if (chosen >= frame.suns) {
            LampPoint point = sampleLamp(source, p, u);
            ray = Ray(p, point.l, 0.9999 * point.distance, RAY_TO_LAMP, 0u);
        }
        ray.flags |= rayToward(source);
        vec3 passed = map == NO_MAP || lacksCasters(map, texelOf(shadowViews[map], p).xy) ? transmittance(ray) : vec3(1.0);
        float open = float(passed != vec3(0.0));
        vec4 weight = vec4(ratioOf(light * sum, all), 1.0) * (map == NO_MAP ? 1.0 : open) / float(SAMPLES);
        shadowed += weight * vec4(passed, open), whole += weight;
    }

    vec3 uvw = (froxel + 0.5) / vec3(size);
    vec4 was = frame.viewToPreviousClip * vec4(viewPoint(uvw.xy * vec2(frame.sceneSize) + frame.jitter, volumeDistance(uvw.z)), 1.0), ratio = vec4(ofCascades);
    bool continues = tracing.memory > 0.0 && was.w > 0.0;
    if (continues) ratio = readShadowVolume(lastVolume, was.xy / was.w * 0.5 + 0.5, volumeDepth(orthographic() ? viewDistance(was.z) : was.w, frame.previousVolumeRange), ofCascades);
    vec4 blend = continues ? min(whole / tracing.memory, 1.0) : sign(whole);
    ratio = mix(ratio, shadowed / max(whole, 1e-30), blend);
    imageStore(meanVolume, texel, vec4(forHalf(ratio.rgb), forHalf(ratio.aaa).r));
}
