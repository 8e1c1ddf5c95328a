#version 460
// Decides the exposure, in one work group, from a histogram of a grid of samples.
#include "color.glsl"
#include "exposure.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(binding = 2) uniform sampler2D resolved;
layout(binding = 3) writeonly buffer Result { Exposure exposure; };

const uint BINS = 128u;
const float DARKEST = -16.0, STOPS = 32.0; // The histogram's range, in pre-exposed stops.
const uvec2 GRID = uvec2(96u, 64u);

// The mean of the samples between these ranks is shown at TARGET. The darker half and the brightest
// highlights are left out, so that neither a dark corner nor a lamp swings the exposure.
const vec2 RANKS = vec2(0.5, 0.98);
const float TARGET = 0.26;

shared uint histogram[BINS];

void main() {
    if (gl_LocalInvocationIndex < BINS) histogram[gl_LocalInvocationIndex] = 0u;
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < GRID.x * GRID.y && frame.exposureGain != 0.0; i += 256u) {
        float y = luminance(textureLod(resolved, (vec2(i % GRID.x, i / GRID.x) + 0.5) / vec2(GRID), 0.0).rgb);
        // Black is an empty backdrop, which says nothing of the light.
        if (y > 0.0) atomicAdd(histogram[uint(clamp((log2(y) - DARKEST) / STOPS * float(BINS), 0.0, float(BINS - 1u)))], 1u);
    }
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;

    float total = 0.0, below = 0.0, stops = 0.0;
    for (uint bin = 0u; bin < BINS; bin++) total += float(histogram[bin]);
    float wanted = preExposure();
    if (total > 0.0) {
        for (uint bin = 0u; bin < BINS; bin++) {
            float above = below + float(histogram[bin]) / total;
            stops += (clamp(above, RANKS.x, RANKS.y) - clamp(below, RANKS.x, RANKS.y)) * (DARKEST + (float(bin) + 0.5) * STOPS / float(BINS));
            below = above;
        }
        float change = log2(TARGET * frame.exposureGain) - stops / (RANKS.y - RANKS.x);
        wanted = clamp(wanted * exp2(change * frame.exposureBlend), exp2(-24.0), exp2(12.0));
    } else if (frame.exposureGain != 0.0 && wanted < 1.0) {
        // The scene may only be too dark for so small an exposure to store.
        wanted = pow(wanted, 1.0 - frame.exposureBlend);
    }
    exposure = Exposure(preExposure(), wanted, ivec2(0));
}
