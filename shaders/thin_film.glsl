// The reflectance of Belcour and Barla 2017, "A Practical Extension to Microfacet Theory for the Modeling
// of Varying Iridescence", with Schlick's term at both faces, as KHR_materials_iridescence has it.
#ifndef THIN_FILM_GLSL
#define THIN_FILM_GLSL
#include "math.glsl"

// It lies on a dielectric and on a metal, in that order.
struct Film {
    float strength, ior, thickness; // In nanometres.
    mat2x3 baseF0;
    mat2x3 weights; // Of what each reflects, with the strength in them.
};

float schlickWeight(float cosine) { return square(square(1.0 - cosine)) * (1.0 - cosine); }

// The eye's response to light that a detour of so many micrometres modulates: a Gaussian for each of
// X, Y and Z in the spectrum's transform, and a second for X.
vec3 fringeXYZ(float detour) {
    const vec4 AREA = vec4(5.4856, 4.4201, 5.2481, 0.9747), FREQUENCY = vec4(1.681, 1.7953, 2.2084, 2.2399), VARIANCE = vec4(4.3278, 9.3046, 6.6121, 4.5282) * 1e-3;
    float phase = 2.0 * PI * detour;
    vec4 peaks = AREA * sqrt(2.0 * PI * VARIANCE) / 1.0685 * cos(FREQUENCY * phase) * exp(-VARIANCE * phase * phase);
    return vec3(peaks.x + peaks.w, peaks.yz);
}

// What the film reflects over each of its bases, at some cosine.
mat2x3 filmReflectance(Film f, float cosine) {
    const mat3 XYZ_TO_RGB = mat3(3.2404542, -0.969266, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.041556, 1.0572252);
    float inside = sqrt(saturate(1.0 - (1.0 - cosine * cosine) / square(f.ior))), detour = 2e-3 * f.ior * f.thickness * inside;
    float top = mix(square((f.ior - 1.0) / (f.ior + 1.0)), 1.0, schlickWeight(cosine)), enters = 1.0 - top;
    vec3 once = fringeXYZ(detour), twice = XYZ_TO_RGB * fringeXYZ(2.0 * detour);
    mat2x3 reflected;
    for (int base = 0; base < 2; base++) {
        vec3 root = sqrt(min(f.baseF0[base] + 1e-4, 0.9999)), baseIOR = (1.0 + root) / (1.0 - root), contrast = (baseIOR - f.ior) / (baseIOR + f.ior);
        vec3 bottom = mix(contrast * contrast, vec3(1.0), schlickWeight(inside)), roundTrip = clamp(top * bottom, 1e-5, 0.9999);
        vec3 returned = enters * enters * bottom / (1.0 - roundTrip), amplitude = 2.0 * (returned - enters) * sqrt(roundTrip);
        // A denser base turns the first fringe by half a wave.
        vec3 turned = mix(-once, once, lessThan(baseIOR, vec3(f.ior)));
        reflected[base] = saturate(top + returned + amplitude * (XYZ_TO_RGB * turned + sqrt(roundTrip) * twice));
    }
    return reflected;
}

vec3 weighed(Film f, mat2x3 reflected) { return f.weights[0] * reflected[0] + f.weights[1] * reflected[1]; }

#endif
