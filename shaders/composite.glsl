// Lays layers over the lit scene, from near to far. The sum stays in registers, and is stored once.
#include "layers.glsl"
#include "unlit.glsl"

layout(binding = 40, r11f_g11f_b10f) uniform image2D sceneColor;
layout(binding = 41, r8) uniform image2D sceneUnlit;
layout(binding = 42, rg16f) uniform writeonly image2D layerSums; // As luminances, the light of the layers and what they let through.

vec2 blurRadius(Layer l) { return l.blur * widestBlur(); }
bool blurs(Layer l) { return blurRadius(l).y >= 0.5; }
bool bends(Layer l) { return l.offset != vec2(0.0) || blurs(l); }

struct LayerSum {
    vec4 light; // With its unlit coverage.
    vec3 through;
};

const LayerSum NO_LAYERS = LayerSum(vec4(0.0), vec3(1.0));

void addBehind(inout LayerSum sum, Layer l) {
    sum.light += vec4(sum.through * l.light, luminance(sum.through) * l.unlit * l.opacity.g);
    sum.through *= 1.0 - l.opacity;
}

vec4 over(LayerSum sum, vec4 behind) { return sum.light + vec4(sum.through, luminance(sum.through)) * behind; }
vec2 luminances(LayerSum sum) { return vec2(luminance(sum.light.rgb), luminance(sum.through)); }

void storeSums(ivec2 pixel, vec2 sums) {
    if (frame.history == HISTORY_MOVED) imageStore(layerSums, pixel, min(sums.xyxy, BRIGHTEST));
}

// A faint layer may change the colour by less than a step of its format. TAA averages the dither away.
void storeComposite(ivec2 pixel, vec4 color, vec2 sums) {
    imageStore(sceneColor, pixel, vec4(forR11G11B10(color.rgb, frame.sequence != 0u ? gradientNoise(vec2(pixel), frame.sequence) : 0.5), 0.0));
    storeUnlit(sceneUnlit, pixel, color.a);
    storeSums(pixel, sums);
}
