#version 460
// Gives each pixel its part of the pool, if even shares will not do. If the pool is too small for all,
// the pixels with the most fragments get fewer.
#include "spans.glsl"

writeonly buffer LayerLists { uint lists[]; };
writeonly buffer LayerPool { uvec4 pool[]; };

layout(push_constant) uniform Constants { uint poolSize; };

shared uint spansWith[MOST_LAYERS], most, wanted, first;

// The most fragments that a pixel may keep.
uint mostThatFit() {
    uint deeper = 0u, used = 0u, layers = 0u;
    for (uint i = 0u; i < MOST_LAYERS; i++) deeper += spansWith[i];
    for (; layers < MOST_LAYERS && used + deeper <= poolSize / LAYER_STRIDE; layers++) used += deeper, deeper -= spansWith[layers];
    return layers;
}

void allot(uint index, uint start) {
    uint count = counts[index], room = min(count, most);
    lists[index] = packList(start, room);
    if (count != 0u) counts[index] = count > room ? OVERFLOWS : 0u;
    if (count == room) return;
    totals.overflows = 1u;
    for (uint i = 0u; i < room; i++) pool[start + i * LAYER_STRIDE].w = 0u;
}

void main() {
    if (totals.uneven == 0u) return;
    uint thread = gl_LocalInvocationIndex, longest = longestInSpan();
    if (thread < MOST_LAYERS) spansWith[thread] = totals.spansWith[thread];
    barrier();
    if (thread == 0u) most = mostThatFit(), wanted = 0u;
    barrier();
    uint place = longest != 0u ? atomicAdd(wanted, min(longest, most) * LAYER_STRIDE) : 0u;
    barrier();
    if (thread == 0u) first = wanted != 0u ? atomicAdd(totals.allotted, wanted) : 0u;
    barrier();
    for (uint i = 0u; i < LAYER_STRIDE; i++) {
        if (inScene(pixelOfSpan(i))) allot(pixelIndex(pixelOfSpan(i)), first + place + i);
    }
}
