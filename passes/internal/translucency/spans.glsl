// A thread takes a span: the pixels of a row that take turns in the pool.
#include "counts.glsl"
#include "types.glsl"

layout(local_size_x = 8, local_size_y = 16) in;

buffer LayerCounts { uint counts[]; };
buffer LayerTotals { Totals totals; };

ivec2 pixelOfSpan(uint i) { return ivec2(gl_GlobalInvocationID.x * LAYER_STRIDE + i, gl_GlobalInvocationID.y); }

uint longestInSpan() {
    uint longest = 0u;
    for (uint i = 0u; i < LAYER_STRIDE; i++) longest = max(longest, inScene(pixelOfSpan(i)) ? counts[pixelIndex(pixelOfSpan(i))] : 0u);
    return longest;
}
