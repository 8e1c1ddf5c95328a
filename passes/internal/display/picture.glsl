// The finished picture: its light, and how SDR and HDR displays show it.
#include "display.glsl"
#include "grade.glsl"
#include "tonemap.glsl"
#include "unlit.glsl"

readonly buffer ThisExposure { Exposure exposure; };
uniform sampler2D resolved;
uniform sampler2D bloom;
uniform sampler2D flares;
uniform sampler2D resolvedUnlit;

// An unsharp mask that stays within the range of the neighbours, so that edges get no halo.
// It fades out beside what is far over white, whose energy it would double.
vec3 sharpened(ivec2 pixel, vec3 color) {
    vec3 center = compress(color), low = center, high = center, mean = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 side = ((i & 1) * 2 - 1) * ivec2(i >> 1, 1 - (i >> 1));
        vec3 c = compress(texelFetch(resolved, clamp(pixel + side, ivec2(0), frame.outputSize - 1), 0).rgb);
        low = min(low, c), high = max(high, c), mean += c / 4.0;
    }
    float strength = display.sharpen * saturate(4.0 * (0.8 - largest(high)));
    return expand(clamp(center + 2.0 * strength * (center - mean), low, high));
}

// Exposed, and not yet tone mapped. Alpha is its unlit coverage.
vec4 sceneLight(ivec2 pixel) {
    vec3 color = texelFetch(resolved, pixel, 0).rgb;
    float unlit = fetchUnlit(resolvedUnlit, pixel);
    if (display.sharpen > 0.0) color = sharpened(pixel, color);
    vec2 uv = (vec2(pixel) + 0.5) / vec2(frame.outputSize);
    if (display.bloomStrength > 0.0) {
        // Only what is brighter than white glows over an unlit colour, so that those do not tint each other.
        vec3 glow = textureLod(bloom, uv, 0.0).rgb;
        color = mix(color, mix(glow, color + max(glow - 1.0, 0.0), unlit), display.bloomStrength);
    }
    if (display.flareStrength > 0.0) color += textureLod(flares, uv, 0.0).rgb * display.flareStrength;
    return vec4(color * mix(exposure.wanted / exposure.applied, 1.0, unlit), unlit);
}

float headroom() { return display.peakNits / display.paperWhiteNits; }

// What a display shows of that light, as internal/test/colorref has it: linear, in units of paper white.
// An SDR display has a headroom of 1.
vec3 displayTransform(vec4 light, float headroom) {
    float gain = highlightGain(largest(light.rgb), headroom);
    vec3 ldr = saturate(toneMap(display.toneMap, light.rgb / gain));
    if (light.a > 0.0) {
        float unlitGain = clamp(largest(light.rgb), 1.0, headroom);
        ldr = mix(ldr, saturate(light.rgb / unlitGain), light.a), gain = mix(gain, unlitGain, light.a);
    }
    if (hasGrade()) ldr = decodeSRGB(saturate(graded(encodeSRGB(ldr))));
    return ldr * gain;
}
