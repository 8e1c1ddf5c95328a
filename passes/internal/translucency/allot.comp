#version 460
// Gives each pixel its part of the pool. If that is too small for all, the pixels with the most fragments get fewer.
#include "counts.glsl"
#include "types.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

buffer LayerCounts { uint counts[]; };
buffer LayerTotals { Totals totals; };
writeonly buffer LayerLists { uint lists[]; };
writeonly buffer LayerPool { uvec4 pool[]; };

layout(push_constant) uniform Constants { uint poolSize; };

shared uint pixelsWith[MOST_LAYERS], most, wanted, first;

// The most fragments that a pixel may keep.
uint mostThatFit() {
    uint deeper = 0u, used = 0u, layers = 0u;
    for (uint i = 0u; i < MOST_LAYERS; i++) deeper += pixelsWith[i];
    for (; layers < MOST_LAYERS && used + deeper <= poolSize; layers++) used += deeper, deeper -= pixelsWith[layers];
    return layers;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    uint thread = gl_LocalInvocationIndex, index = pixelIndex(pixel), count = inScene(pixel) ? counts[index] : 0u;
    if (thread < MOST_LAYERS) pixelsWith[thread] = totals.pixelsWith[thread];
    barrier();
    if (thread == 0u) most = mostThatFit(), wanted = 0u;
    barrier();
    uint room = min(count, most), place = room != 0u ? atomicAdd(wanted, room) : 0u;
    barrier();
    if (thread == 0u) first = wanted != 0u ? atomicAdd(totals.allotted, wanted) : 0u;
    barrier();
    if (!inScene(pixel)) return;
    lists[index] = packList(first + place, room);
    if (count != 0u) counts[index] = count > room ? OVERFLOWS : 0u;
    if (count == room) return;
    totals.overflows = 1u;
    for (uint i = 0u; i < room; i++) pool[first + place + i].w = 0u;
}
