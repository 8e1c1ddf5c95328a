// What TAA's shaders for still and for changing pictures share: their images, and the filter of a pixel.
#include "exposure.glsl"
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

// Brings the history to this frame's pre-exposure, which unlit colours do not have.
float gainOf(float pastUnlit) { return mix(historyGain(), 1.0, pastUnlit); }

// Unless the scene is larger than the output, only the 2×2 samples around a pixel's centre have any weight in it.
layout(constant_id = 0) const bool SUPERSAMPLED = false;
const int SIDE = SUPERSAMPLED ? 3 : 2, SAMPLES = SIDE * SIDE, MOST_SAMPLES = 9;

// The samples of an output pixel.
struct Footprint {
    ivec2 first, nearest; // In the scene.
    vec2 offset;          // From the pixel's centre to the first, in the scene's pixels.
};

Footprint footprintOf(ivec2 pixel) {
    vec2 point = (vec2(pixel) + 0.5) * sceneRatio() + frame.jitter, first = floor(point - 0.5 * float(SIDE - 1));
    return Footprint(ivec2(first), ivec2(floor(point)), first + 0.5 - point);
}

ivec2 pixelOf(Footprint f, int i) { return f.first + ivec2(i % SIDE, i / SIDE); }

// In output pixels.
vec2 offsetOf(Footprint f, int i) { return (f.offset + vec2(i % SIDE, i / SIDE)) / sceneRatio(); }

// A sample's weight in an output pixel, and in a wider area. A moving pixel has few samples, so its edge is softer.
vec2 weightsAt(vec2 offset, float moving) {
    vec2 box = saturate((0.5 - abs(offset)) * mix(3.0, 1.3, moving) + 0.5), tent = saturate(1.0 - abs(offset) * min(sceneRatio(), 1.0));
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
