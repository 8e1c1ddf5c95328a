// Baked lighting. Light is mean radiance, in cd/m², as
// diffuseRadiance gives it. Package internal/data/lightmap says how it is packed.
#ifndef BAKED_GLSL
#define BAKED_GLSL
#include "color.glsl"
#include "frame.glsl"

// A scene without a bake gets shaders without any of this.
layout(constant_id = BAKED_CONSTANT) const bool BAKED_SCENE = false;

layout(binding = 3) readonly buffer Bake { BakeTable bake; uvec4 bakeRows[]; };

vec3 decodeLight(vec4 texel) { return texel.rgb * 255.0 * exp2(floor(texel.a * 255.0 + 0.5) - 136.0); }

// What the probes around a point say.
struct ProbeLight {
    vec3 front, behind; // For two normals.
    vec4 shadows;
    float share;        // It falls to 0 outside their grid.
};

vec3 lightOnSides(uvec3 positive, uvec3 negative, vec3 n) {
    uvec3 sides = mix(positive, negative, lessThan(n, vec3(0.0)));
    return mat3(decodeLight(unpackUnorm4x8(sides.x)), decodeLight(unpackUnorm4x8(sides.y)), decodeLight(unpackUnorm4x8(sides.z))) * (n * n);
}

// How much a probe counts at an offset from it, in cells: next to nothing past a wall that it has found.
float probeSees(uint reach, vec3 offset) {
    uvec3 codes = uvec3(reach) >> uvec3(0u, 10u, 20u) + 5u * uvec3(lessThan(offset, vec3(0.0))) & 31u;
    vec3 open = mix(saturate(0.5 + 10.0 * (vec3(codes) / 30.0 - abs(offset))), vec3(1.0), equal(codes, uvec3(31u)));
    return max(open.x * open.y * open.z, 1e-4) * (reach >> 31 != 0u ? 1e-5 : 1.0);
}

ProbeLight readProbes(vec3 p, vec3 n, vec3 other) {
    vec3 last = vec3(bake.x, bake.y, bake.z) - 1.0, at = (p - bake.origin) / bake.spacing + 0.1 * n;
    ProbeLight sum = ProbeLight(vec3(0.0), vec3(0.0), vec4(0.0), saturate(1.0 - largest(max(-at, at - last))));
    at = min(finite(at), last);
    uvec3 first = uvec3(min(at, last - 1.0));
    float weights = 1e-30;
    for (uint i = 0u; i < 8u; i++) {
        uvec3 probe = first + (uvec3(i, i >> 1, i >> 2) & 1u);
        uint row = bake.firstProbe + 2u * (probe.x + bake.x * (probe.y + bake.y * probe.z));
        uvec4 a = bakeRows[row], b = bakeRows[row + 1u];
        vec3 offset = at - vec3(probe), near = 1.0 - abs(offset);
        float weight = near.x * near.y * near.z * probeSees(b.w, offset);
        sum.front += weight * lightOnSides(uvec3(a.xz, b.x), uvec3(a.yw, b.y), n);
        sum.behind += weight * lightOnSides(uvec3(a.xz, b.x), uvec3(a.yw, b.y), other);
        sum.shadows += weight * unpackUnorm4x8(b.z);
        weights += weight;
    }
    return ProbeLight(sum.front / weights * frame.bakeScale, sum.behind / weights * frame.bakeScale, mix(vec4(1.0), sum.shadows / weights, sum.share), sum.share);
}

// Brings a reflection of the surroundings in line with the luminance that was baked, given what
// those alone would give a matte surface: so the sky does not shine in a cellar, nor is metal black there.
vec3 fitReflection(vec3 reflected, float baked, float assumed) {
    return baked < assumed ? reflected * (baked / assumed) : reflected + (baked - assumed);
}

#endif
