#version 460
// TAA for a picture in which nothing changes. The history needs no test, so it only takes in the new samples.
#extension GL_EXT_control_flow_attributes : require
#include "exposure.glsl"
#include "resolve.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

const float STILL_MEMORY = 128.0; // In samples.

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inOutput(pixel)) return;
    vec2 ratio = sceneRatio(), point = (vec2(pixel) + 0.5) * ratio + frame.jitter;
    vec4 past = texelFetch(history, pixel, 0), last = texelFetch(lastStatistics, pixel, 0);
    float pastUnlit = fetchUnlit(lastUnlit, pixel), gain = mix(historyGain(), 1.0, pastUnlit);

    // Unless the scene is larger than the output, only the four nearest samples have any weight.
    bool wide = max(ratio.x, ratio.y) > 1.0;
    vec2 first = floor(point - (wide ? 1.0 : 0.5)), total = vec2(0.0);
    vec4 inside = vec4(0.0), around = vec4(0.0);
    [[unroll]] for (int i = 0; i < 9; i++) {
        if (!wide && max(i % 3, i / 3) == 2) continue;
        vec2 there = first + vec2(i % 3, i / 3), weights = weightsAt(there + 0.5 - point, ratio, 0.0);
        vec4 color = vec4(fetchScene(sceneColor, ivec2(there)).rgb, enabled(FEATURE_UNLIT) ? fetchScene(sceneUnlit, ivec2(there)).r : 0.0);
        inside += color * weights.x, around += color * weights.y, total += weights;
    }
    float kept = min(past.a, STILL_MEMORY), fill = fillWeight(total.x + kept), weight = total.x + kept + fill;
    vec4 mean = (inside + vec4(finite(past.rgb * gain), pastUnlit) * kept + around * (fill / total.y)) / weight;
    Statistics s = unpackStatistics(last, gain);
    s.age++;
    storeResolved(pixel, mean.rgb, weight, mean.a, s);
}
