#version 460
// TAA for a picture in which nothing changes. The history needs no test, so it only takes in the new samples.
#extension GL_EXT_control_flow_attributes : require
#include "resolve.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

const float STILL_MEMORY = 128.0; // In samples.

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inOutput(pixel)) return;
    vec4 past = texelFetch(history, pixel, 0), last = texelFetch(lastStatistics, pixel, 0);
    float pastUnlit = fetchUnlit(lastUnlit, pixel), gain = gainOf(pastUnlit);

    Footprint f = footprintOf(pixel);
    vec4 inside = vec4(0.0), around = vec4(0.0);
    vec2 total = vec2(0.0);
    [[unroll]] for (int i = 0; i < SAMPLES; i++) {
        vec4 color = vec4(fetchScene(sceneColor, pixelOf(f, i)).rgb, enabled(FEATURE_UNLIT) ? fetchScene(sceneUnlit, pixelOf(f, i)).r : 0.0);
        vec2 weights = weightsAt(offsetOf(f, i), 0.0);
        inside += color * weights.x, around += color * weights.y, total += weights;
    }
    float kept = min(past.a, STILL_MEMORY), fill = fillWeight(total.x + kept), weight = total.x + kept + fill;
    vec4 mean = (inside + vec4(finite(past.rgb * gain), pastUnlit) * kept + around * (fill / total.y)) / weight;
    Statistics s = unpackStatistics(last, gain);
    s.age++;
    storeResolved(pixel, mean.rgb, weight, mean.a, s);
}
