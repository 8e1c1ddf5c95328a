// GGX over a diffuse base. The light that single scattering loses is given back, and the base
// gets only what the specular layer lets through, so a white surface reflects all that reaches it.
#ifndef BRDF_GLSL
#define BRDF_GLSL
#include "lobes.glsl"
#include "microfacet.glsl"
#include "sheen.glsl"
#include "thin_film.glsl"

const float LEAST_ROUGHNESS = 0.045; // A smoother lobe would overflow under a point of light.

struct BRDF {
    vec3 diffuse;  // The share of light that is reflected diffusely.
    vec3 specular; // The share that is reflected in the lobe.
    vec3 f0, f90;
    float alpha, NoV;

    // These differ from a plain surface's only in what lobed_brdf.glsl makes.
    vec3 tangent;
    float alphaAlong; // The alpha along the tangent.
    Film film;        // F0 and F90 are of the part that it leaves bare.
    Sheen sheen;
    vec3 entering;    // The share that is left for glass or the diffuse lobe, in the base colour.
    vec3 transmitted; // The share of the light from behind that comes through diffusely.
};

// A variable that a loop sets only on some turns holds its registers on all of them, so it starts as this.
BRDF noBRDF() {
    const vec3 none = vec3(0.0);
    return BRDF(none, none, none, none, 0.0, 0.0, none, 0.0, noFilm(), Sheen(none, none, 1.0, 0.0), none, none);
}

bool isStretched(BRDF b) { return LOBES && b.alphaAlong > b.alpha; }
bool hasFilm(BRDF b) { return LOBES && b.film.thickness > 0.0; }
vec2 alphasOf(BRDF b) { return vec2(LOBES ? b.alphaAlong : b.alpha, b.alpha); }
mat3 basisOf(BRDF b, vec3 n) { return isStretched(b) ? mat3(b.tangent, cross(n, b.tangent), n) : basisAround(n); }

// The share of light that the lobes with no highlight reflect.
vec3 matteAlbedo(BRDF b) { return LOBES ? b.diffuse + b.sheen.albedo : b.diffuse; }

void scaleSpecular(inout BRDF b, float share) {
    b.f0 *= share, b.f90 *= share, b.specular *= share;
    if (hasFilm(b)) b.film.weights = packHalves(unpackHalves(b.film.weights, 0) * share, unpackHalves(b.film.weights, 1) * share);
    if (share == 0.0) b.film.thickness = 0.0;
}

vec3 fresnel(BRDF b, float VoH) {
    vec3 offFilm = hasFilm(b) ? filmReflectance(b.film, VoH) : vec3(0.0);
    return LOBES ? mix(b.f0, b.f90, schlickWeight(VoH)) + offFilm : mix(b.f0, b.f90, schlickWeight(VoH));
}

// The share of light that a solid's surface reflects back into it, by the cosines on both sides.
float exitReflectance(float ior, float inside, float outside) {
    return 0.5 * (square((ior * inside - outside) / (ior * inside + outside)) + square((inside - ior * outside) / (inside + ior * outside)));
}

// dfg holds the lobe's integral, as factors of F0 and F90, by N·V and roughness.
BRDF makeBRDF(sampler2D dfg, vec3 baseColor, float metallic, float reflectance, float roughness, float NoV) {
    BRDF b = noBRDF();
    roughness = max(roughness, LEAST_ROUGHNESS);
    b.alpha = roughness * roughness;
    b.NoV = clamp(NoV, 1e-3, 1.0);
    vec2 integral = textureLod(dfg, vec2(b.NoV, roughness), 0.0).rg;
    float lost = 1.0 / (integral.x + integral.y) - 1.0;

    // Nothing real reflects under 2%, so less than that also fades the rim.
    vec2 dielectric = vec2(reflectance, saturate(50.0 * reflectance)) * (1.0 + reflectance * lost);
    vec3 metalGain = 1.0 + baseColor * lost;
    b.f0 = mix(vec3(dielectric.x), baseColor * metalGain, metallic);
    b.f90 = mix(vec3(dielectric.y), metalGain, metallic);
    b.specular = b.f0 * integral.x + b.f90 * integral.y;
    b.diffuse = baseColor * (1.0 - metallic) * (1.0 - dot(dielectric, integral));
    b.alphaAlong = b.alpha, b.entering = b.diffuse;
    return b;
}

// The lobe's radiance toward v for each lux from l.
vec3 specularLobe(BRDF b, vec3 n, vec3 v, vec3 l) {
    float NoL = saturate(dot(n, l));
    if (NoL == 0.0) return vec3(0.0); // A light that is right behind a leaf has no half vector.
    vec3 h = direction(v + l), NxH = cross(n, h);
    float a2 = b.alpha * b.alpha;
    float d = a2 / (PI * square(dot(NxH, NxH) + a2 * square(dot(n, h)))); // The cross product keeps precision at the peak.
    float visibility = 0.5 / (b.NoV * sqrt(a2 + (1.0 - a2) * NoL * NoL) + NoL * sqrt(a2 + (1.0 - a2) * b.NoV * b.NoV));
    if (isStretched(b)) {
        mat3 basis = basisOf(b, n);
        d = microfacetDensity(alphasOf(b), h * basis);
        visibility = 0.5 / (b.NoV * smithLength(alphasOf(b), vec3((l * basis).xy, NoL)) + NoL * smithLength(alphasOf(b), vec3((v * basis).xy, b.NoV)) + 1e-12);
    }
    return fresnel(b, saturate(dot(v, h))) * (d * visibility * NoL);
}

// The same for sheen and diffuse transmission.
vec3 wideLobes(BRDF b, vec3 n, vec3 v, vec3 l) { return sheenLobe(b.sheen, b.NoV, n, v, l) + b.transmitted / PI * max(-dot(n, l), 0.0); }

// Occluders are lit too, and bright ones give some light back (Jimenez et al. 2016).
vec3 withBounces(float visibility, vec3 albedo) {
    vec3 a = 2.0404 * albedo - 0.3324, b = 0.6417 - 4.7951 * albedo, c = 2.7552 * albedo + 0.6903;
    return clamp(((a * visibility + b) * visibility + c) * visibility, visibility, 1.0);
}

// How much of the lobe is open, given how much of the hemisphere is (Lagarde and de Rousiers 2014).
float lobeVisibility(BRDF b, float visibility) {
    return saturate(pow(b.NoV + visibility, exp2(-16.0 * b.alpha - 1.0)) - 1.0 + visibility);
}

// The radiance toward the eye from the surroundings. Material and screen-space occlusion see
// many of the same occluders, so the darker counts. The latter is given for diffuse light, and for glossy.
vec3 reflectAmbient(BRDF b, vec3 diffuseLight, vec3 glossyLight, float materialAO, vec2 screenAO) {
    return matteAlbedo(b) * diffuseLight * min(vec3(materialAO), withBounces(screenAO.x, matteAlbedo(b))) +
        b.specular * glossyLight * min(vec3(lobeVisibility(b, materialAO)), withBounces(lobeVisibility(b, screenAO.y), b.specular));
}

#endif
