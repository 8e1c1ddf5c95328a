// GGX over a diffuse base. The light that single scattering loses is given back, and the base
// gets only what the specular layer lets through, so a white surface reflects all that reaches it.
#ifndef BRDF_GLSL
#define BRDF_GLSL
#include "math.glsl"

struct BRDF {
    vec3 diffuse;  // The share of light that is reflected diffusely.
    vec3 specular; // The share that is reflected in the lobe.
    vec3 f0, f90;
    float alpha, NoV;
};

// dfg holds the lobe's integral, as factors of F0 and F90, by N·V and roughness.
BRDF makeBRDF(sampler2D dfg, vec3 baseColor, float metallic, float reflectance, float roughness, float NoV) {
    BRDF b;
    roughness = max(roughness, 0.045); // A smoother lobe would overflow under a point of light.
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
    return b;
}

// The lobe's radiance toward v for each lux from l.
vec3 specularLobe(BRDF b, vec3 n, vec3 v, vec3 l) {
    float NoL = saturate(dot(n, l));
    vec3 h = direction(v + l), NxH = cross(n, h);
    float a2 = b.alpha * b.alpha;
    float d = a2 / (PI * square(dot(NxH, NxH) + a2 * square(dot(n, h)))); // The cross product keeps precision at the peak.
    float visibility = 0.5 / (b.NoV * sqrt(a2 + (1.0 - a2) * NoL * NoL) + NoL * sqrt(a2 + (1.0 - a2) * b.NoV * b.NoV));
    float grazing = 1.0 - saturate(dot(v, h));
    return mix(b.f0, b.f90, square(square(grazing)) * grazing) * (d * visibility * NoL);
}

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
    return b.diffuse * diffuseLight * min(vec3(materialAO), withBounces(screenAO.x, b.diffuse)) +
        b.specular * glossyLight * min(vec3(lobeVisibility(b, materialAO)), withBounces(lobeVisibility(b, screenAO.y), b.specular));
}

#endif
