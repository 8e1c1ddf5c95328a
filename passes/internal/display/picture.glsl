// The finished picture: its light, and how SDR and HDR displays show it.
#include "display.glsl"
#include "grade.glsl"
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

// What a display shows of that light, as internal/test/colorref has it: linear BT.709, in units of paper
// white. In HDR a channel may be negative.
vec3 displayTransform(vec4 light, uint look) {
    float top = look == SDR_LOOK ? 1.0 : headroom();
    if (takes(look, STEP_LIGHT)) top = pow(top, grading.looks[look].highlights);
    light.rgb = balanced(look, light.rgb);
    float gain = highlightGain(largest(light.rgb), top);
    vec3 ldr = saturate(toneMapped(light.rgb / gain));
    if (light.a > 0.0) {
        float unlitGain = clamp(largest(light.rgb), 1.0, top);
        ldr = mix(ldr, saturate(light.rgb / unlitGain), light.a), gain = mix(gain, unlitGain, light.a);
    }
    if (takes(look, STEP_LUT_AFTER_TONE_MAP | STEP_LIFT_GAMMA_GAIN)) {
        // What the grade's gain takes past white, HDR has room for.
        ldr = decodeSRGB(clamp(corrected(encodeSRGB(ldr)), 0.0, takes(look, STEP_LIFT_GAMMA_GAIN) ? encodeSRGB(vec3(top / gain)).x : 1.0));
    }
    return saturated(look, ldr * gain, top);
}
