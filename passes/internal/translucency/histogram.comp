#version 460
// Counts the pixels that have each number of fragments.
#include "layers.glsl"
#include "types.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

readonly buffer LayerCounts { uint counts[]; };
buffer LayerTotals { Totals totals; };

shared uint pixelsWith[MOST_LAYERS];

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    uint thread = gl_LocalInvocationIndex, count = inScene(pixel) ? counts[pixelIndex(pixel)] : 0u;
    if (thread < MOST_LAYERS) pixelsWith[thread] = 0u;
    barrier();
    if (count != 0u) atomicAdd(pixelsWith[min(count, MOST_LAYERS) - 1u], 1u);
    barrier();
    if (thread < MOST_LAYERS && pixelsWith[thread] != 0u) atomicAdd(totals.pixelsWith[thread], pixelsWith[thread]);
}
