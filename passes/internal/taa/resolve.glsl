// What TAA's shaders for still and for changing pictures share: their images, and the filter of a pixel.
#include "history.glsl"
#include "unlit.glsl"

uniform sampler2D sceneColor;
layout(rgba16f) uniform writeonly image2D resolved;
uniform sampler2D lastStatistics;
layout(r11f_g11f_b10f) uniform writeonly image2D statistics;
uniform sampler2D sceneUnlit;
uniform sampler2D lastUnlit;
layout(r16f) uniform writeonly image2D unlitHistory;
layout(r8) uniform writeonly image2D resolvedUnlit; // The same, for particles to draw over.

vec2 sceneRatio() { return vec2(frame.sceneSize) / vec2(frame.outputSize); }

// A sample's weight in an output pixel, and in a wider area, given its offset in the scene's pixels.
// A moving pixel has few samples, so its edge is softer.
vec2 weightsAt(vec2 offset, vec2 ratio, float moving) {
    vec2 box = saturate((0.5 - abs(offset) / ratio) * mix(3.0, 1.3, moving) + 0.5), tent = saturate(1.0 - abs(offset) / max(ratio, 1.0));
    return vec2(box.x * box.y, tent.x * tent.y);
}

// Until a pixel has three samples of its own, the wider area stands in with this weight.
float fillWeight(float weight) { return 0.27 * max(3.0 - weight, 0.0); }

const float YOUNG_FRAMES = 8.0;

// What a pixel keeps beside its colour.
struct Statistics {
    float noise; // The usual variance of its residuals.
    float speed; // In output pixels.
    float age;   // The frames since it was uncovered, up to twice YOUNG_FRAMES.
};

Statistics unpackStatistics(vec4 texel, float gain) { return Statistics(square(min(texel.x * gain, BRIGHTEST)), texel.y, texel.z); }
vec4 packStatistics(Statistics s) { return vec4(forR11G11B10(vec3(sqrt(s.noise), s.speed, min(s.age, 2.0 * YOUNG_FRAMES))), 0.0); }

void storeResolved(ivec2 pixel, vec3 color, float weight, float unlit, Statistics s) {
    imageStore(resolved, pixel, vec4(forHalf(color), weight));
    imageStore(statistics, pixel, packStatistics(s));
    storeUnlit(unlitHistory, pixel, unlit);
    storeUnlit(resolvedUnlit, pixel, unlit);
}
