// Unpacks vertices. The includer defines POSITION_WORDS and ATTRIBUTE_WORDS, which are the two arrays.
//
// The usual reads have no branch, so they may take a word past a vertex. Its array has that to spare.
#ifndef VERTICES_GLSL
#define VERTICES_GLSL
#include "layout.glsl"
#include "math.glsl"

// Every step is exact, so the host finds the same bits.
vec3 unpackPosition(VertexLayout l, uint vertex) {
    uint at = l.positions + 2u * vertex + min(vertex, l.exact);
    uvec3 words = uvec3(POSITION_WORDS[at], POSITION_WORDS[at + 1u], POSITION_WORDS[at + 2u]);
    uvec2 bits = uvec2(l.format >> VERTEX_BITS_SHIFT_X, l.format >> VERTEX_BITS_SHIFT_Y) & 31u, above = words.xy >> bits;
    uvec3 cell = uvec3(words.xy & (uvec2(1u) << bits) - 1u, above.x | above.y << 32u - bits.x);
    return mix(fma(vec3(cell), vec3(l.step), l.origin), uintBitsToFloat(words), bvec3(vertex < l.exact));
}

// All of a vertex but its position.
struct Attributes {
    vec4 uv, color;
    uint normal;  // Octahedral, in two signed 16-bit fractions.
    uint tangent; // The same. The lowest bit is set if the bitangent is flipped.
};

vec3 unpackDirection(uint word) { return decodeOctahedral(unpackSnorm2x16(word)); }

vec4 unpackTangent(uint word) { return vec4(unpackDirection(word), (word & 1u) != 0u ? -1.0 : 1.0); }

vec2 unpackUV(uint first, uint second, bool floats) {
    vec2 steps = vec2(first & 0xffffu, first >> 16) - float(STEPS_PER_UV / 2);
    return mix(steps * (1.0 / float(STEPS_PER_UV)), uintBitsToFloat(uvec2(first, second)), bvec2(floats));
}

Attributes unpackAttributes(VertexLayout l, uint vertex) {
    const uint ALONG_X = 0x7ffeu;
    uint words = l.format & VERTEX_WORDS_MASK, at = l.attributes + vertex * words;
    bool floats = (l.format & VERTEX_FLOAT_UV) != 0u, hasTangent = (l.format & VERTEX_TANGENT) != 0u;
    uint next = at + 2u + uint(floats), tangent = ATTRIBUTE_WORDS[next];
    vec2 uv = unpackUV(ATTRIBUTE_WORDS[at + 1u], ATTRIBUTE_WORDS[at + 2u], floats);
    Attributes a = Attributes(vec4(uv, 0.0, 0.0), vec4(1.0), ATTRIBUTE_WORDS[at], hasTangent ? tangent : ALONG_X);
    next += uint(hasTangent);
    if ((l.format & VERTEX_SECOND_UV) != 0u) a.uv.zw = unpackUV(ATTRIBUTE_WORDS[next], ATTRIBUTE_WORDS[next + 1u], (l.format & VERTEX_FLOAT_SECOND_UV) != 0u);
    if ((l.format & VERTEX_COLOR) != 0u) a.color = vec4(unpackUnorm2x16(ATTRIBUTE_WORDS[at + words - 2u]), unpackUnorm2x16(ATTRIBUTE_WORDS[at + words - 1u]));
    return a;
}

#endif
