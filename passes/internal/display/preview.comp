#version 460
// Takes the place of present.comp while an artist inspects the HDR picture.
#include "output.glsl"
#include "picture.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(std140) uniform PreviewBlock { Inspection preview; };
readonly buffer Scopes { Levels scopes; };
uniform sampler2D font;

const bool SDR = ENCODING == ENCODE_SRGB;

// Overlay primitives and false colours are no part of the picture, so they keep to the UI's brightness.
float uiWhite() { return SDR ? 1.0 : display.uiNits / display.paperWhiteNits; }

// Cool colours up to paper white, and warm ones from there to the peak: what only HDR can show.
vec3 falseColor(float nits) {
    const vec3 COOL[4] = {{0.05, 0.03, 0.2}, {0.2, 0.25, 0.65}, {0.1, 0.6, 0.6}, {0.6, 0.85, 0.6}};
    const vec3 WARM[4] = {{1.0, 0.95, 0.2}, {1.0, 0.6, 0.1}, {0.95, 0.15, 0.15}, {1.0, 0.4, 0.9}};
    float stops = log2(max(nits, 1.0)), white = log2(display.paperWhiteNits);
    float t = 3.0 * saturate(stops <= white ? stops / white : (stops - white) / max(log2(headroom()), 1e-3));
    int i = min(int(t), 2);
    return uiWhite() * decodeSRGB(stops <= white ? mix(COOL[i], COOL[i + 1], t - i) : mix(WARM[i], WARM[i + 1], t - i));
}

vec3 warning(uint color) { return decodeSRGB(unpackUnorm4x8(color).rgb); }

// The picture in grey, under the colour of the worst thing that befalls each pixel.
vec3 warnings(vec4 light, vec3 hdr) {
    light.rgb = balanced(SDR_LOOK, light.rgb);
    vec3 mapped = mix(toneMapped(light.rgb), light.rgb, light.a), ldr = corrected(encodeSRGB(saturate(mapped)));
    const float SLACK = 0.005; // ACES dips just below zero at black.
    if (largest(hdr) >= PEAK_PERCENT / 100.0 * headroom()) return warning(WARN_PEAK);
    if (largest(ldr) >= CLIPPED_CODE / 255.0 * grading.white) return warning(WARN_CLIPPED);
    if (largest(-min(mapped, ldr)) > SLACK) return warning(WARN_GAMUT);
    return vec3(0.5 * luminance(decodeSRGB(saturate(ldr))));
}

vec3 picture(ivec2 pixel) {
    vec4 light = sceneLight(pixel);
    bool ldr = preview.mode == PREVIEW_OFF ? SDR : preview.mode == PREVIEW_SPLIT && pixel.x < preview.divider;
    vec3 shown = displayTransform(light, ldr ? SDR_LOOK : HDR_LOOK);
    switch (preview.mode) {
    case PREVIEW_SPLIT: return SDR ? shown * preview.dimming : shown;
    case PREVIEW_SWEEP: return saturate(shown * preview.dimming);
    case PREVIEW_FALSE_COLOR: return falseColor(luminance(shown) * display.paperWhiteNits);
    case PREVIEW_WARNINGS: return warnings(light, shown);
    default: return shown;
    }
}

float glyphCoverage(ivec4 text, ivec2 offset) {
    const ivec2 GLYPH = ivec2(GLYPH_WIDTH, GLYPH_HEIGHT);
    int place = offset.x / GLYPH.x, columns = textureSize(font, 0).x / GLYPH.x;
    int cell = bitfieldExtract(text[place / 4], place % 4 * 8, 8) - 32;
    return texelFetch(font, ivec2(cell % columns, cell / columns) * GLYPH + offset % GLYPH, 0).r;
}

// Takes a share from 0 to 1 to the same range, in a way that lets a few pixels show.
float emphasised(float share, float boost) { return log2(1.0 + boost * share) / log2(1.0 + boost); }

vec3 under(OverlayPrimitive primitive, ivec2 offset, vec3 below) {
    vec2 uv = (vec2(offset) + 0.5) / vec2(primitive.bounds.zw - primitive.bounds.xy);
    vec4 ink = unpackUnorm4x8(primitive.color);
    switch (primitive.kind) {
    case PRIMITIVE_PATCH: return vec3(primitive.nits / display.paperWhiteNits * (SDR ? preview.dimming : 1.0));
    case PRIMITIVE_RAMP: return falseColor(pow(display.peakNits, uv.x));
    case PRIMITIVE_TEXT: ink.a *= glyphCoverage(primitive.text, offset / preview.zoom); break;
    case PRIMITIVE_HISTOGRAM:
        ink.a *= step(1.0 - uv.y, emphasised(float(scopes.histogram[int(uv.x * SCOPE_LEVELS)]) / SCOPE_WHOLE, 1e5));
        break;
    case PRIMITIVE_WAVEFORM:
        ink.a *= saturate(1.5 * emphasised(scopes.waveform[int(uv.x * SCOPE_COLUMNS)].shares[int((1.0 - uv.y) * SCOPE_LEVELS)], 300.0));
        break;
    }
    if (ink.a == 0.0) return below;
    return uiWhite() * decodeSRGB(mix(encodeSRGB(saturate(below / uiWhite())), ink.rgb, ink.a));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inOutput(pixel)) return;
    vec3 shown = preview.mode == PREVIEW_CALIBRATION ? vec3(0.0) : picture(pixel);
    float dither = preview.mode <= PREVIEW_SWEEP ? 1.0 : 0.0;
    for (uint i = 0u; i < preview.primitiveCount; i++) {
        ivec4 bounds = preview.primitives[i].bounds;
        if (any(lessThan(pixel, bounds.xy)) || any(greaterThanEqual(pixel, bounds.zw))) continue;
        shown = under(preview.primitives[i], pixel - bounds.xy, shown), dither = 0.0;
    }
    writeDisplay(pixel, SDR ? saturate(shown) : shown, dither);
}
