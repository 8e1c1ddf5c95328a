// The steps of the grade, in their order. internal/test/colorref has the same in float64.
#include "display.glsl"
#include "lut.glsl"
#include "tonemap.glsl"

layout(std140) uniform GradingBlock { Grading grading; };

const uint SDR_LOOK = 0u, HDR_LOOK = 1u;

bool takes(uint look, uint steps) { return (grading.looks[look].steps & steps) != 0u; }

// White balance, and contrast about middle grey.
vec3 balanced(uint look, vec3 light) {
    if (!takes(look, STEP_LIGHT)) return light;
    light = max(mat3(grading.looks[look].balance) * light, 0.0);
    return min(0.18 * pow(light / 0.18, vec3(grading.looks[look].contrast)), BRIGHTEST);
}

vec3 encodeLog(vec3 light) {
    LogEncoding e = grading.encoding;
    light = mat3(e.fromBT709) * light;
    return e.scale * log2(e.gain * max(light, e.toe) + e.bias) + e.offset + e.toeSlope * min(light - e.toe, 0.0);
}

vec3 decodeLog(vec3 signal) {
    LogEncoding e = grading.encoding;
    vec3 light = (exp2((clamp(signal, e.toeSignal, 2.0) - e.offset) / e.scale) - e.bias) / e.gain + min(signal - e.toeSignal, 0.0) / e.toeSlope;
    return clamp(mat3(e.toBT709) * light, 0.0, BRIGHTEST);
}

// The tone map, with a LUT that takes log. The result is linear, and may leave 0 to 1.
vec3 toneMapped(vec3 light) {
    if (takes(SDR_LOOK, STEP_LUT_BEFORE_TONE_MAP | STEP_LUT_INSTEAD_OF_TONE_MAP)) {
        vec3 signal = lookUp(encodeLog(light));
        if (takes(SDR_LOOK, STEP_LUT_INSTEAD_OF_TONE_MAP)) return decodeSRGB(signal);
        light = decodeLog(signal);
    }
    return toneMap(display.toneMap, light);
}

// A LUT that takes sRGB, and lift, gamma and gain. From sRGB to sRGB, which may leave 0 to 1.
vec3 corrected(vec3 c) {
    if (takes(SDR_LOOK, STEP_LUT_AFTER_TONE_MAP)) c = lookUp(c);
    if (!takes(SDR_LOOK, STEP_LIFT_GAMMA_GAIN)) return c;
    c = mix(grading.lift, grading.gain, saturate(c));
    return sign(c) * pow(abs(c), grading.inverseGamma);
}

// Moves a colour along the line from grey, which keeps its luminance. Past half of the way to the edge of
// the gamut, or to a channel at the top, it slows down and never arrives.
vec3 saturated(uint look, vec3 c, float top) {
    if (!takes(look, STEP_SATURATION)) return c;
    float grey = luminance(c), more = grading.looks[look].saturation - 1.0;
    vec3 chroma = mat3(grading.looks[look].toGamut) * c - grey;
    vec3 limit = mix(vec3(grey), vec3(top - grey), greaterThan(chroma, vec3(0.0))) / max(abs(chroma), 1e-9);
    float room = max(min(limit.r, min(limit.g, limit.b)) - 1.0, 0.0);
    if (more > room / 2.0) more = room - room * room / (4.0 * more);
    return c + (c - grey) * more;
}
