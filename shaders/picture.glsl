// The finished picture: its light, and how SDR and HDR displays show it. Bindings 1 to 5.
#define GRADE 5
#include "frame.glsl"
#include "grade.glsl"
#include "tonemap.glsl"

layout(binding = 1) readonly buffer ThisExposure { Exposure exposure; };
layout(binding = 2) uniform sampler2D resolved;
layout(binding = 3) uniform sampler2D bloom;
layout(binding = 4) uniform sampler2D flares;

// An unsharp mask that stays within the range of the neighbours, so that edges get no halo.
vec3 sharpened(ivec2 pixel, vec3 color) {
    vec3 center = compress(color), low = center, high = center, mean = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 side = ((i & 1) * 2 - 1) * ivec2(i >> 1, 1 - (i >> 1));
        vec3 c = compress(texelFetch(resolved, clamp(pixel + side, ivec2(0), frame.outputSize - 1), 0).rgb);
        low = min(low, c), high = max(high, c), mean += c / 4.0;
    }
    return expand(clamp(center + 2.0 * frame.sharpen * (center - mean), low, high));
}

// Exposed, and not yet tone mapped.
vec3 sceneLight(ivec2 pixel) {
    vec3 color = texelFetch(resolved, pixel, 0).rgb;
    if (frame.sharpen > 0.0) color = sharpened(pixel, color);
    vec2 uv = (vec2(pixel) + 0.5) / vec2(frame.outputSize);
    if (frame.bloomStrength > 0.0) color = mix(color, textureLod(bloom, uv, 0.0).rgb, frame.bloomStrength);
    if (frame.flareStrength > 0.0) color += textureLod(flares, uv, 0.0).rgb * frame.flareStrength;
    return color * (exposure.wanted / exposure.applied);
}

float headroom() { return frame.peakNits / frame.paperWhiteNits; }

// What a display shows of that light, as internal/look has it: linear, in units of paper white.
// An SDR display has a headroom of 1.
vec3 look(vec3 light, float headroom) {
    float gain = highlightGain(largest(light), headroom);
    vec3 ldr = saturate(toneMap(frame.toneMap, light / gain));
    if (hasGrade()) ldr = decodeSRGB(saturate(graded(encodeSRGB(ldr))));
    return ldr * gain;
}
