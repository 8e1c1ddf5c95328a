// Lights a surface by its shading model, for the G-buffer and for translucency alike.
// Its bindings start at SHADING: lights.glsl's three, environment.glsl's four, and two of its own.
#define LIGHTS SHADING
#define ENVIRONMENT (SHADING + 3)
#include "brdf.glsl"
#include "environment.glsl"
#include "exposure.glsl"
#include "hair.glsl"
#include "lights.glsl"
#include "tiles.glsl"

layout(binding = SHADING + 7) uniform sampler2D dfg;
layout(binding = SHADING + 8) readonly buffer TileLights { uint tileLights[]; };

// A surface, ready for lights.
struct Shading {
    Surface s;
    vec3 p, v;
    vec3 n; // The base's normal, which under a coat is not the surface's.
    BRDF base, coat;
    float underCoat; // The share of light that the coat lets through.
};

Shading beginShading(Surface s, vec3 p, vec3 v) {
    Shading at;
    at.s = s, at.p = p, at.v = v, at.underCoat = 1.0;
    at.n = s.model == MODEL_CLEAR_COAT ? normalUnderCoat(s) : s.normal;
    if (s.model == MODEL_HAIR) return at;
    at.base = makeBRDF(dfg, s.baseColor, s.metallic, 0.16 * square(s.specular), s.roughness, dot(at.n, v));
    if (s.model == MODEL_CLEAR_COAT) {
        at.coat = makeBRDF(dfg, vec3(0.0), 0.0, 0.04, s.custom.g, dot(s.normal, v));
        at.underCoat = 1.0 - s.custom.r * at.coat.specular.r;
    }
    return at;
}

// The radiance toward the eye for each lux from l, of which the share lit arrives.
vec3 reflectLight(Shading at, vec3 l, float lit) {
    Surface s = at.s;
    if (s.model == MODEL_HAIR) return reflectOffHair(s.strand, s.baseColor, at.v, l) * lit;
    float NoL = dot(at.n, l);
    vec3 diffuse = vec3(max(NoL, 0.0) * lit);
    if (s.model == MODEL_SUBSURFACE) {
        // The channels that scatter wrap around the terminator, and bleed into a shadow's edge.
        vec3 wrap = 0.4 * s.custom.rgb;
        diffuse = max(NoL + wrap, 0.0) / ((1.0 + wrap) * (1.0 + wrap)) * pow(vec3(lit), 1.0 - wrap);
    } else if (s.model == MODEL_FOLIAGE) {
        // Most of what comes through a leaf is diffuse, and some keeps its direction.
        diffuse += s.custom.rgb * max(-NoL, 0.0) * lit * (0.75 + 1.25 * pow(saturate(-dot(l, at.v)), 8.0));
    }
    vec3 radiance = (at.base.diffuse / PI * diffuse + specularLobe(at.base, at.n, at.v, l) * lit) * at.underCoat;
    if (s.model == MODEL_CLEAR_COAT) radiance += specularLobe(at.coat, s.normal, at.v, l) * (s.custom.r * lit);
    return radiance;
}

// The direction in which a point is lifted before its shadow is looked up, or zero if the light cannot reach it.
vec3 shadowLift(Shading at, vec3 l) {
    vec3 n = at.s.normal;
    switch (at.s.model) {
    case MODEL_HAIR: return 4.0 * l;
    case MODEL_FOLIAGE: return dot(n, l) < 0.0 ? -n : n;
    case MODEL_SUBSURFACE: return dot(n, l) > -0.4 ? 2.0 * n : vec3(0.0);
    default: return max(dot(n, l), dot(at.n, l)) > 0.0 ? n : vec3(0.0);
    }
}

// The pre-exposed radiance from all punctual lights. sunLit is what the screen-space shadows leave of the sun.
vec3 directLight(Shading at, ivec2 pixel, float sunLit) {
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < frame.suns; i++) {
        Light sun = lights[i];
        vec3 lift = shadowLift(at, -sun.direction);
        if (lift == vec3(0.0)) continue;
        float lit = sun.faces == 0u ? 1.0 : min(sunLit, sunShadow(sun, at.p, lift, gradientNoise(vec2(pixel), frame.sequence)));
        if (lit > 0.0) sum += sun.color * reflectLight(at, -sun.direction, lit);
    }
    uint firstWord = tileIndex(pixel / TILE_SIZE) * lightWords();
    for (uint word = 0u; word < lightWords(); word++) {
        for (uint bits = tileLights[firstWord + word]; bits != 0u; bits &= bits - 1u) {
            uint i = frame.suns + 32u * word + findLSB(bits);
            vec3 toLight = lights[i].position - at.p;
            if (dot(toLight, toLight) >= square(lights[i].range) || at.s.model == MODEL_DEFAULT && dot(toLight, at.n) <= 0.0) continue;
            Light light = lights[i];
            vec3 l;
            float lux = falloff(light, at.p, l);
            vec3 lift = shadowLift(at, l);
            float lit = lux > 0.0 && lift != vec3(0.0) ? localShadow(light, at.p, lift, l) : 0.0;
            if (lit > 0.0) sum += light.color * lux * reflectLight(at, l, lit);
        }
    }
    return sum * preExposure();
}

// Hair's lobes are not normalised: summed over a whole sky, the default ones would reflect more
// than arrives. So each takes the surroundings as this share of a mirror, for each degree of its width.
const float HAIR_SHEEN = 0.012;

vec3 ambientOnHair(Shading at) {
    Strand h = at.s.strand;
    vec3 share = HAIR_SHEEN * h.strength * vec3(h.width, TERTIARY_WIDTH), n = at.n;
    vec3 primary = glossyRadiance(at.p, normalize(hairLobeDirection(h, at.v, h.offset.x) + 0.5 * n), 0.5);
    vec3 secondary = glossyRadiance(at.p, normalize(hairLobeDirection(h, at.v, h.offset.y) + 0.5 * n), 0.7);
    return primary * share.x + at.s.baseColor * (diffuseRadiance(at.p, n) + secondary * share.y + diffuseRadiance(at.p, -at.v) * share.z);
}

// The pre-exposed radiance from the surroundings. reflected is what the top layer's lobe sees, also pre-exposed.
vec3 ambientLight(Shading at, vec3 reflected, float screenAO) {
    Surface s = at.s;
    if (s.model == MODEL_HAIR) return ambientOnHair(at) * preExposure() * min(s.ao, screenAO);
    vec3 diffuse = diffuseRadiance(at.p, at.n), coat = vec3(0.0);
    if (s.model == MODEL_FOLIAGE) diffuse += s.custom.rgb * diffuseRadiance(at.p, -at.n);
    if (s.model == MODEL_CLEAR_COAT) {
        coat = s.custom.r * reflectAmbient(at.coat, vec3(0.0), reflected, s.ao, screenAO);
        reflected = glossyRadiance(at.p, lobeDirection(at.n, at.v, s.roughness), s.roughness) * preExposure();
    }
    return coat + at.underCoat * reflectAmbient(at.base, diffuse * preExposure(), reflected, s.ao, screenAO);
}
