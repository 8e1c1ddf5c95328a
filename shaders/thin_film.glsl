// The reflectance of Belcour and Barla 2017, "A Practical Extension to Microfacet Theory for the Modeling
// of Varying Iridescence", with Schlick's term at both faces, as KHR_materials_iridescence has it.
#ifndef THIN_FILM_GLSL
#define THIN_FILM_GLSL
#extension GL_EXT_control_flow_attributes : require
#include "math.glsl"

// It lies on a dielectric and on a metal. What differs between the two is paired by packHalves.
struct Film {
    float ior, thickness; // In nanometres, and 0 where there is no film.
    uvec3 contrasts;      // Of each base's index of refraction with the film's.
    uvec3 weights;        // Of what each reflects, with the film's strength in them.
};

Film noFilm() { return Film(1.0, 0.0, uvec3(0u), uvec3(0u)); }

vec3 contrastUnder(float ior, vec3 baseF0) {
    vec3 root = sqrt(min(baseF0 + 1e-4, 0.9999)), baseIOR = (1.0 + root) / (1.0 - root);
    return (baseIOR - ior) / (baseIOR + ior);
}

Film makeFilm(float ior, float thickness, vec3 dielectricF0, vec3 metalF0) {
    return Film(ior, thickness, packHalves(contrastUnder(ior, dielectricF0), contrastUnder(ior, metalF0)), uvec3(0u));
}

float schlickWeight(float cosine) { return square(square(1.0 - cosine)) * (1.0 - cosine); }

// The eye's response to light that a detour of so many micrometres modulates: a Gaussian for each of
// X, Y and Z in the spectrum's transform, and a second for X.
vec3 fringeXYZ(float detour) {
    const vec4 AREA = vec4(5.4856, 4.4201, 5.2481, 0.9747), FREQUENCY = vec4(1.681, 1.7953, 2.2084, 2.2399), VARIANCE = vec4(4.3278, 9.3046, 6.6121, 4.5282) * 1e-3;
    float phase = 2.0 * PI * detour;
    vec4 peaks = AREA * sqrt(2.0 * PI * VARIANCE) / 1.0685 * cos(FREQUENCY * phase) * exp(-VARIANCE * phase * phase);
    return vec3(peaks.x + peaks.w, peaks.yz);
}

// What the film reflects over one of its bases, at some cosine.
vec3 filmReflectance(Film f, int base, float cosine) {
    const mat3 XYZ_TO_RGB = mat3(3.2404542, -0.969266, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.041556, 1.0572252);
    float inside = sqrt(saturate(1.0 - (1.0 - cosine * cosine) / square(f.ior))), detour = 2e-3 * f.ior * f.thickness * inside;
    float top = mix(square((f.ior - 1.0) / (f.ior + 1.0)), 1.0, schlickWeight(cosine)), enters = 1.0 - top;
    vec3 once = fringeXYZ(detour), twice = XYZ_TO_RGB * fringeXYZ(2.0 * detour);
    vec3 contrasts = unpackHalves(f.contrasts, base);
    vec3 turned = XYZ_TO_RGB * mix(-once, once, lessThan(contrasts, vec3(0.0))), reflected; // A denser base turns the first fringe by half a wave.
    for (int channel = 0; channel < 3; channel++) {
        float bottom = mix(square(contrasts[channel]), 1.0, schlickWeight(inside)), roundTrip = clamp(top * bottom, 1e-5, 0.9999);
        float returned = enters * enters * bottom / (1.0 - roundTrip), amplitude = 2.0 * (returned - enters) * sqrt(roundTrip);
        reflected[channel] = saturate(top + returned + amplitude * (turned[channel] + sqrt(roundTrip) * twice[channel]));
    }
    return reflected;
}

// What it reflects over both. Most surfaces have only one.
vec3 filmReflectance(Film f, float cosine) {
    vec3 sum = vec3(0.0);
    [[dont_unroll]] for (int base = 0; base < 2; base++) {
        if (unpackHalves(f.weights, base) != vec3(0.0)) sum += filmReflectance(f, base, cosine) * unpackHalves(f.weights, base);
    }
    return sum;
}

#endif
