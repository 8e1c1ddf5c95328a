// The base layer of a surface with lobes. As in brdf.glsl, each layer passes on only what it does not reflect.
#ifndef LOBED_BRDF_GLSL
#define LOBED_BRDF_GLSL
#include "brdf.glsl"
#include "gbuffer.glsl"

// What dfg says of a lobe with two alphas. V is in its basis. Package ibl explains the table.
vec2 stretchedIntegral(sampler2D dfg, float roughness, float anisotropy, vec3 v) {
    vec2 alphas = stretchedAlphas(roughness, anisotropy);
    vec2 sum = textureLod(dfg, vec2(v.z, sqrt(mix(alphas.y, alphas.x, v.x * v.x + 0.5 * v.z * v.z))), 0.0).rg;
    if (anisotropy == 0.0) return sum;
    vec2 view = 0.5 + 7.0 * min(vec2(atan(abs(v.x), v.z), asin(min(abs(v.y), 1.0))) / (0.49 * PI), 1.0);
    vec2 tile = 7.0 * vec2(anisotropy, roughness), first = min(floor(tile), 6.0);
    for (int i = 0; i < 4; i++) {
        vec2 corner = first + vec2(i & 1, i >> 1), near = 1.0 - abs(tile - corner);
        sum += near.x * near.y * textureLod(dfg, (8.0 * corner + view) / 64.0, 0.0).ba;
    }
    return max(sum, 0.0);
}

// The film's mean reflectance over one base, on the microfacets that v sees, from a Fibonacci lattice of them.
vec3 meanFilmReflectance(Film film, int base, vec2 alphas, vec3 v) {
    const float POINTS = 13.0;
    bool isMirror = alphas.x < 0.005;
    vec4 sum = vec4(0.0, 0.0, 0.0, 1e-20);
    for (float i = 0.0; i < (isMirror ? 1.0 : POINTS); i++) {
        vec3 h = sampleMicrofacet(mat3(1.0), v, alphas, vec2(isMirror ? 0.0 : (i + 0.5) / POINTS, 0.618034 * i));
        float weight = unshadowed(alphas, v, reflect(-v, h)) + 1e-6;
        sum += weight * vec4(filmReflectance(film, base, saturate(dot(v, h))), 1.0);
    }
    return sum.rgb / sum.a;
}

BRDF makeLobedBRDF(sampler2D dfg, Surface s, vec3 n, vec3 v) {
    Lobes o = s.lobes;
    BRDF b;
    float roughness = clamp(s.roughness, LEAST_ROUGHNESS, 1.0), reflectance = 0.16 * square(s.specular);
    vec2 alphas = stretchedAlphas(roughness, o.anisotropy);
    mat3 basis = basisAlong(n, o.tangent);
    b.tangent = basis[0], b.alphaAlong = alphas.x, b.alpha = alphas.y, b.NoV = clamp(dot(n, v), 1e-3, 1.0);
    vec3 toEye = normalize(vec3((v * basis).xy, b.NoV));
    vec4 dielectric = o.specular != vec4(0.0) ? o.specular : vec4(vec3(reflectance), saturate(50.0 * reflectance));
    float strength = o.film.x * saturate(o.film.z);
    b.film = makeFilm(o.film.y, strength > 0.0 ? o.film.z : 0.0, dielectric.rgb, s.baseColor);
    // The film's loop takes the most registers, so it comes first, and the wide lobes' colours wait as half floats.
    uvec3 means = uvec3(0u), wide = packHalves(o.sheen.rgb, o.transmission.rgb * o.transmission.a);
    [[dont_unroll]] for (int base = int(s.metallic == 1.0); strength > 0.0 && base <= int(s.metallic > 0.0); base++) {
        means |= packHalves(meanFilmReflectance(b.film, base, alphas, toEye), vec3(0.0)) << 16 * base;
    }
    mat2x3 offFilm = mat2x3(unpackHalves(means, 0), unpackHalves(means, 1));

    vec2 integral = stretchedIntegral(dfg, roughness, o.anisotropy, toEye);
    float whole = integral.x + integral.y, lost = 1.0 / whole - 1.0, bare = 1.0 - strength;
    vec3 gain = 1.0 + dielectric.rgb * lost, metalGain = 1.0 + s.baseColor * lost;
    b.film.weights = packHalves(gain * (strength * (1.0 - s.metallic)), metalGain * (strength * s.metallic));
    b.f0 = bare * mix(dielectric.rgb * gain, s.baseColor * metalGain, s.metallic);
    b.f90 = bare * mix(dielectric.a * gain, metalGain, s.metallic);
    b.specular = b.f0 * integral.x + b.f90 * integral.y + whole * strength * mix(gain * offFilm[0], metalGain * offFilm[1], s.metallic);
    vec3 offDielectric = gain * (bare * (dielectric.rgb * integral.x + dielectric.a * integral.y) + strength * whole * offFilm[0]);

    b.sheen = makeSheen(dfg, unpackHalves(wide, 0), o.sheen.a, b.NoV);
    float underSheen = 1.0 - largest(b.sheen.albedo), enters = underSheen * (1.0 - s.metallic) * saturate(1.0 - largest(offDielectric));
    scaleSpecular(b, underSheen);
    b.entering = s.baseColor * enters, b.diffuse = b.entering * (1.0 - o.transmission.a), b.transmitted = unpackHalves(wide, 1) * enters;
    return b;
}

// The base layer of any surface but hair, whose normal is n.
BRDF makeBRDF(sampler2D dfg, Surface s, vec3 n, vec3 v) {
    if (hasLobes(s)) return makeLobedBRDF(dfg, s, n, v);
    return makeBRDF(dfg, s.baseColor, s.metallic, 0.16 * square(s.specular), s.roughness, dot(n, v));
}

BRDF makeCoat(sampler2D dfg, Surface s, vec3 v) { return makeBRDF(dfg, vec3(0.0), 0.0, 0.04, s.custom.g, dot(s.normal, v)); }

#endif
