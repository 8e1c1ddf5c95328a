// Baked lighting. Light is mean radiance, in cd/m², as
// diffuseRadiance gives it. Package internal/data/lightmap says how it is packed.
#ifndef BAKED_GLSL
#define BAKED_GLSL
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#include "color.glsl"
#include "frame.glsl"

// A scene without a bake gets shaders without any of this.
layout(constant_id = BAKED_CONSTANT) const bool BAKED_SCENE = false;

layout(binding = 3) readonly buffer Bake { BakedLevel bakedLevels[]; };
layout(buffer_reference, buffer_reference_align = 16) restrict readonly buffer BakedRows { uvec4 at[]; };

// Each level gives the four channels to lights of its own. So where there are several, the lowest
// bits of the shadows' bytes have the tag of the level that they come from.
vec4 withTag(vec4 shadows, uint tag) {
    return tag == 0u ? shadows : (2.0 * round(127.0 * shadows) + vec4(uvec4(tag) >> uvec4(0u, 1u, 2u, 3u) & 1u)) / 255.0;
}

// Channel is as a light has it.
float shadowIn(vec4 shadows, uint channel) {
    uint tags = channel >> CHANNEL_TAG_SHIFT;
    float lit = dot(shadows, vec4(equal(uvec4(channel & 7u), uvec4(1u, 2u, 3u, 4u))));
    if (tags == 0u) return lit;
    uvec4 bits = (uvec4(255.0 * shadows + 0.5) & 1u) << uvec4(0u, 1u, 2u, 3u);
    return (tags >> (bits.x | bits.y | bits.z | bits.w) & 1u) != 0u ? floor(127.5 * lit + 0.25) / 127.0 : 1.0;
}

// A direction of the world, as it was when a level was baked.
vec3 asBaked(uint level, vec3 d) { return vec4(d, 0.0) * bakedLevels[level].worldToGrid * bakedLevels[level].spacing; }

vec3 decodeLight(vec4 texel) { return texel.rgb * 255.0 * exp2(floor(texel.a * 255.0 + 0.5) - 136.0); }

// What the probes around a point say.
struct ProbeLight {
    vec3 front, behind; // For two normals.
    vec4 shadows;
    float share;        // It falls to 0 outside their grids.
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

// At is in the cells of a level's grid, whose last probe is at last.
ProbeLight readGrid(uint level, vec3 at, vec3 last, vec3 n, vec3 other) {
    BakedRows rows = BakedRows(bakedLevels[level].probes);
    ProbeLight sum = ProbeLight(vec3(0.0), vec3(0.0), vec4(0.0), 1.0);
    uvec3 first = uvec3(min(at, last - 1.0)), counts = uvec3(last) + 1u;
    uint firstProbe = first.x + counts.x * (first.y + counts.y * first.z);
    at -= vec3(first);
    float weights = 1e-30;
    [[dont_unroll]] for (uint i = 0u; i < 8u; i++) {
        uvec3 corner = uvec3(i, i >> 1, i >> 2) & 1u;
        uint row = 2u * (firstProbe + (corner.x + counts.x * (corner.y + counts.y * corner.z)));
        uvec4 a = rows.at[row], b = rows.at[row + 1u];
        vec3 offset = at - vec3(corner), near = 1.0 - abs(offset);
        float weight = near.x * near.y * near.z * probeSees(b.w, offset);
        sum.front += weight * lightOnSides(uvec3(a.xz, b.x), uvec3(a.yw, b.y), n);
        sum.behind += weight * lightOnSides(uvec3(a.xz, b.x), uvec3(a.yw, b.y), other);
        sum.shadows += weight * unpackUnorm4x8(b.z);
        weights += weight;
    }
    vec3 scale = bakedLevels[level].scale / weights;
    return ProbeLight(sum.front * scale, sum.behind * scale, sum.shadows / weights, 1.0);
}

// A grid reaches past its level's walls, into the next. So a point belongs to the smallest level
// whose meshes are around it, and only failing that to those whose grids are.
ProbeLight readProbes(vec3 p, vec3 n, vec3 other) {
    ProbeLight sum = ProbeLight(vec3(0.0), vec3(0.0), vec4(1.0), 0.0);
    float left = 1.0, weights = 1e-30, most = 0.0;
    uint shadows = ~0u;
    for (uint next = frame.firstLevel; next != 0u; next = bakedLevels[next - 1u].next) { // All threads go together, so a level takes none of their registers.
        uint level = next - 1u;
        vec3 facing = asBaked(level, n), at = vec4(p, 1.0) * bakedLevels[level].worldToGrid + 0.1 * facing;
        vec3 last = vec3(bakedLevels[level].x, bakedLevels[level].y, bakedLevels[level].z) - 1.0;
        float share = saturate(1.0 - largest(max(-at, at - last)));
        if (share > 0.0 && left > 0.0) {
            float claim = left * saturate(1.0 - 4.0 * largest(max(bakedLevels[level].low - at, at - bakedLevels[level].high)));
            float weight = claim + 1e-6 * share;
            ProbeLight found = readGrid(level, min(finite(at), last), last, facing, asBaked(level, other));
            sum.front += weight * found.front, sum.behind += weight * found.behind, sum.share = max(sum.share, share);
            if (weight > most) shadows = packUnorm4x8(withTag(mix(vec4(1.0), found.shadows, share), bakedLevels[level].tag)), most = weight;
            left -= claim, weights += weight;
        }
    }
    return ProbeLight(sum.front / weights, sum.behind / weights, unpackUnorm4x8(shadows), sum.share);
}

// Brings a reflection of the surroundings in line with the luminance that was baked, given what
// those alone would give a matte surface: so the sky does not shine in a cellar, nor is metal black there.
vec3 fitReflection(vec3 reflected, float baked, float assumed) {
    return baked < assumed ? reflected * (baked / assumed) : reflected + (baked - assumed);
}

#endif
