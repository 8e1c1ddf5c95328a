#version 460
// Lights the tiles of one class. The sum stays in registers, and is stored once.
#define SURFACES 2
#define LIGHTS 9
#include "brdf.glsl"
#include "environment.glsl"
#include "exposure.glsl"
#include "lights.glsl"
#include "surfaces.glsl"
#include "tiles.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(constant_id = 0) const uint CLASS = CLASS_ANY;

layout(binding = 12) readonly buffer Counts { TileCount counts[CLASSES]; };
layout(binding = 13) readonly buffer Lists { uint lists[]; };
layout(binding = 14) readonly buffer TileLights { uint tileLights[]; };
layout(binding = 15) uniform sampler2D ambient;
layout(binding = 16) uniform sampler2D backdrop;
layout(binding = 17) uniform samplerCube irradiance;
layout(binding = 18) uniform sampler2D dfg;
layout(binding = 19, r11f_g11f_b10f) uniform image2D sceneColor;

// Returns pre-exposed radiance.
vec3 shade(Surface s, ivec2 pixel, vec3 p, vec3 v) {
    vec3 n = s.normal;
    BRDF b = makeBRDF(dfg, s.baseColor, s.metallic, 0.16 * square(s.specular), s.roughness, dot(n, v));

    vec3 direct = vec3(0.0);
    float noise = gradientNoise(vec2(pixel), frame.sequence);
    for (uint i = 0u; i < frame.suns; i++) {
        Light sun = lights[i];
        if (dot(n, sun.direction) < 0.0) direct += sun.color * reflectLight(b, n, v, -sun.direction) * sunShadow(sun, p, n, noise);
    }
    uint firstWord = tileIndex(pixel / TILE_SIZE) * lightWords();
    for (uint word = 0u; word < lightWords(); word++) {
        for (uint bits = tileLights[firstWord + word]; bits != 0u; bits &= bits - 1u) {
            Light light = lights[frame.suns + 32u * word + findLSB(bits)];
            vec3 l;
            float lux = falloff(light, p, l);
            if (lux > 0.0 && dot(n, l) > 0.0) direct += light.color * reflectLight(b, n, v, l) * (lux * localShadow(light, p, n, l));
        }
    }
    vec4 around = fetchScene(ambient, pixel);
    return direct * preExposure() + reflectAmbient(b, diffuseRadiance(irradiance, n) * preExposure(), around.rgb, s.ao, around.a);
}

void main() {
    uint place = gl_WorkGroupID.y * TILE_ROW + gl_WorkGroupID.x;
    if (place >= counts[CLASS].tiles) return;
    uint tile = lists[place * CLASSES + CLASS];
    ivec2 pixel = ivec2(tile & 0xffffu, tile >> 16) * TILE_SIZE + ivec2(gl_LocalInvocationID.xy);
    if (!inScene(pixel)) return;

    float depth = CLASS == CLASS_SKY ? 0.0 : fetchDepth(sceneDepth, pixel);
    vec3 position = viewPosition(pixel, depth), v = worldVector(viewToEye(position));
    vec3 color;
    if (CLASS == CLASS_SKY || CLASS == CLASS_ANY && depth == 0.0) {
        color = backdropRadiance(backdrop, -v) * preExposure();
    } else {
        Surface s = fetchSurface(pixel, 0u);
        if (CLASS == CLASS_ANY && s.model == MODEL_UNLIT) return;
        color = imageLoad(sceneColor, pixel).rgb + shade(s, pixel, worldPoint(position), v);
    }
    imageStore(sceneColor, pixel, vec4(forR11G11B10(color), 0.0));
}
