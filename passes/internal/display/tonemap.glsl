// Tone curves, from exposed scene light to display light. Package hdr has the same in float64.
#ifndef TONEMAP_GLSL
#define TONEMAP_GLSL
#include "color.glsl"

vec3 aces(vec3 c) {
    c = c / 0.6 * mat3(0.59719, 0.35458, 0.04823, 0.076, 0.90834, 0.01566, 0.0284, 0.13383, 0.83777);
    c = (c * (c + 0.0245786) - 0.000090537) / (c * (0.983729 * c + 0.432951) + 0.238081);
    return c * mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
}

vec3 agx(vec3 c) {
    c = c * BT709_TO_BT2020 * mat3(0.85663, 0.09512, 0.04825, 0.13732, 0.76124, 0.10144, 0.1119, 0.0768, 0.8113);
    vec3 x = saturate((log2(max(c, 1e-10)) + 12.47393) / 16.5);
    c = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    c = c * mat3(1.1271, -0.11061, -0.01649, -0.14133, 1.15782, -0.01649, -0.14133, -0.11061, 1.25194);
    return pow(max(c, 1e-10), vec3(2.2)) * BT2020_TO_BT709;
}

vec3 pbrNeutral(vec3 c) {
    float least = min(c.r, min(c.g, c.b));
    c -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    float peak = largest(c);
    if (peak < 0.76) return c;
    float compressed = 1.0 - 0.0576 / (peak - 0.52);
    return compressed * mix(vec3(1.0), c / peak, 1.0 / (0.15 * (peak - compressed) + 1.0));
}

// The curves are numbered as hdr.ToneMap numbers them. They may leave 0 to 1.
vec3 toneMap(uint curve, vec3 c) {
    if (curve == 1u) c = agx(c);
    else if (curve == 2u) c = pbrNeutral(c);
    else c = aces(c);
    return c;
}

// Rises from 1 at the knee toward headroom.
float highlightGain(float level, float headroom) {
    const float knee = 0.8, softness = 0.3;
    float over = max(level - knee, 0.0), excess = over * (over / (over + softness)), spare = headroom - 1.0;
    return 1.0 + spare * excess / max(excess + spare, 1e-9);
}

#endif
