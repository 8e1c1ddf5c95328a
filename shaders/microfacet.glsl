#ifndef MICROFACET_GLSL
#define MICROFACET_GLSL
#include "math.glsl"

vec2 onDisc(vec2 u) { return sqrt(u.x) * vec2(cos(2.0 * PI * u.y), sin(2.0 * PI * u.y)); }

// A microfacet of GGX, by how much of it v sees (Dupuy and Benyoub, 2023). The alphas go with the first two axes.
vec3 sampleMicrofacet(mat3 basis, vec3 v, vec2 alphas, vec2 u) {
    vec3 stretch = vec3(alphas, 1.0), seen = normalize(v * basis * stretch);
    float z = (1.0 - u.x) * (1.0 + seen.z) - seen.z;
    return basis * direction((vec3(onDisc(vec2(saturate(1.0 - z * z), u.y)), z) + seen) * stretch);
}

vec3 sampleMicrofacet(vec3 n, vec3 v, float alpha, vec2 u) { return sampleMicrofacet(basisAround(n), v, vec2(alpha), u); }

// The rest take their vectors in that basis.
float microfacetDensity(vec2 alphas, vec3 h) {
    vec3 stretched = h / vec3(alphas, 1.0);
    return 1.0 / (PI * alphas.x * alphas.y * square(dot(stretched, stretched)));
}

// N·V × (1 + 2Λ).
float smithLength(vec2 alphas, vec3 v) { return length(v * vec3(alphas, 1.0)); }

// The share of the microfacets that v sees which l sees too.
float unshadowed(vec2 alphas, vec3 v, vec3 l) {
    float towardEye = smithLength(alphas, v);
    return l.z > 0.0 ? l.z * (v.z + towardEye) / (v.z * smithLength(alphas, l) + l.z * towardEye) : 0.0;
}

#endif
