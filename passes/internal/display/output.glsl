// Writes an output in its encoding, under the UI.
#include "color.glsl"
#include "display.glsl"

layout(constant_id = 0) const uint ENCODING = ENCODE_SRGB;

uniform sampler2D ui; // Premultiplied sRGB.
uniform writeonly image2D outputImage;

// Triangular noise of one code either way, which fades near the ends so that black stays black,
// and nothing passes the top.
vec3 dithered(vec3 encoded, ivec2 pixel, float codes, float top) {
    vec2 noise = whiteNoise(uvec2(pixel), frame.sequence);
    return encoded + display.dither * (noise.x - noise.y) * saturate(min(encoded, top - encoded) * codes) / codes;
}

// The pixel is the view's. Shown is linear BT.709, in units of paper white.
void writeDisplay(ivec2 pixel, vec3 shown, float dither) {
    pixel += frame.corner;
    vec4 over = vec4(0.0);
    if (within(display.uiBounds, pixel)) over = texelFetch(ui, pixel, 0);
    vec3 uiLight = decodeSRGB(saturate(over.rgb / max(over.a, 1e-6))) * over.a;
    vec3 nits = shown * display.paperWhiteNits * (1.0 - over.a) + uiLight * display.uiNits;
    dither *= 1.0 - over.a;
    vec3 encoded;
    if (ENCODING == ENCODE_SRGB) {
        encoded = encodeSRGB(shown) * (1.0 - over.a) + over.rgb;
        // Hardware may round a store either way, which eight bits would show.
        encoded = floor(mix(encoded, dithered(encoded, pixel, 255.0, 1.0), dither) * 255.0 + 0.5) / 255.0;
    } else if (ENCODING == ENCODE_PQ) {
        encoded = encodePQ(nits * BT709_TO_BT2020);
        encoded = mix(encoded, dithered(encoded, pixel, 1023.0, encodePQ(vec3(display.peakNits)).x), dither);
    } else {
        encoded = forHalf(nits / 80.0) - forHalf(-nits / 80.0); // Colours outside BT.709 are negative. Half floats do not band.
    }
    imageStore(outputImage, pixel, vec4(encoded, 1.0));
}

void writeLinear(ivec2 pixel, vec3 value) { imageStore(outputImage, pixel + frame.corner, vec4(value, 1.0)); }
