// What a surface may have beyond its shading model, and how GBufferG holds it.
#ifndef LOBES_GLSL
#define LOBES_GLSL
#include "layout.glsl"
#include "math.glsl"

// Set for a scene in which some material has any of this, or dispersion.
#ifdef NO_LOBES
const bool LOBES = false;
#else
layout(constant_id = LOBES_CONSTANT) const bool LOBES = false;
#endif

// Each is absent where it is zero.
struct Lobes {
    vec3 tangent; // In the world. The surface is rougher along it.
    float anisotropy;
    vec4 specular;     // A dielectric's F0 and F90, in place of the surface's one number.
    vec4 sheen;        // Its colour and roughness.
    vec3 film;         // Its strength, index of refraction, and thickness in nanometres.
    vec4 transmission; // The colour and the share of the diffuse light that comes from behind.
    vec4 scatter;      // Under a coat, what skin or a leaf would keep in GBufferD. Only skin has an alpha.
    bool front, solid; // Whether its front is seen, and whether a volume lies behind that.
};

Lobes noLobes() { return Lobes(vec3(0.0), 0.0, vec4(0.0), vec4(0.0), vec3(0.0), vec4(0.0), vec4(0.0), false, false); }

// Roots give dark colours more of the codes.
uint packColorAndShare(vec4 c) { return packUnorm4x8(vec4(sqrt(saturate(c.rgb)), c.a)); }

vec4 unpackColorAndShare(uint word) {
    vec4 c = unpackUnorm4x8(word);
    return vec4(c.rgb * c.rgb, c.a);
}

const vec3 FILM_LEAST = vec3(0.0, 1.0, 0.0), FILM_CODES = vec3(255.0, 250.0, 4.0); // For each unit.

uvec2[LOBE_LAYERS] packLobes(Lobes o) {
    uvec3 stretch = uvec3(vec3(encodeOctahedral(o.tangent + vec3(0.0, 0.0, 1e-9)) * 1023.0 + 1023.0, o.anisotropy * 255.0) + 0.5);
    uvec3 film = uvec3(max(o.film - FILM_LEAST, 0.0) * FILM_CODES + 0.5);
    return uvec2[](
        uvec2(stretch.x | stretch.y << 11 | uint(o.front) << 22 | uint(o.solid) << 23 | stretch.z << 24, packColorAndShare(o.specular)),
        uvec2(packColorAndShare(o.sheen), film.x | film.y << 8 | film.z << 18),
        uvec2(packColorAndShare(o.transmission), packColorAndShare(o.scatter)));
}

Lobes unpackLobes(uvec2 first, uvec2 second, uvec2 third) {
    return Lobes(
        decodeOctahedral(vec2(uvec2(first.x, first.x >> 11) & 2047u) / 1023.0 - 1.0), float(first.x >> 24) / 255.0,
        unpackColorAndShare(first.y), unpackColorAndShare(second.x),
        FILM_LEAST + vec3(second.y & 255u, second.y >> 8 & 1023u, second.y >> 18) / FILM_CODES,
        unpackColorAndShare(third.x), unpackColorAndShare(third.y), (first.x >> 22 & 1u) != 0u, (first.x >> 23 & 1u) != 0u);
}

Lobes fetchLobes(usampler2DArray target, ivec2 pixel) {
    return unpackLobes(texelFetch(target, ivec3(pixel, 0), 0).xy, texelFetch(target, ivec3(pixel, 1), 0).xy, texelFetch(target, ivec3(pixel, 2), 0).xy);
}

// GGX's alphas along the tangent and across it.
vec2 stretchedAlphas(float roughness, float anisotropy) { return vec2(mix(square(roughness), 1.0, square(anisotropy)), square(roughness)); }

// The shape of a specular lobe.
struct Gloss {
    vec3 n, tangent;
    float roughness, anisotropy;
};

float meanRoughness(Gloss g) { return LOBES && g.anisotropy > 0.0 ? 0.5 * (sqrt(stretchedAlphas(g.roughness, g.anisotropy).x) + g.roughness) : g.roughness; }

// A frame whose third axis is n, and whose first is as near to the tangent as can be.
mat3 basisAlong(vec3 n, vec3 tangent) {
    mat3 around = basisAround(n);
    vec2 turn = normalize((tangent * around).xy + vec2(1e-6, 0.0));
    return around * mat3(turn.x, turn.y, 0.0, -turn.y, turn.x, 0.0, 0.0, 0.0, 1.0);
}

#endif
