#version 460
// Counts the spans that need each number of layers.
#include "spans.glsl"

shared uint spansWith[MOST_LAYERS];

void main() {
    uint thread = gl_LocalInvocationIndex, longest = longestInSpan();
    if (thread < MOST_LAYERS) spansWith[thread] = 0u;
    barrier();
    if (longest > totals.evenShare) totals.uneven = 1u;
    if (longest != 0u) atomicAdd(spansWith[min(longest, MOST_LAYERS) - 1u], 1u);
    barrier();
    if (thread < MOST_LAYERS && spansWith[thread] != 0u) atomicAdd(totals.spansWith[thread], spansWith[thread]);
}
