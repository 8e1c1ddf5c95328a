#version 460
// Packs the draws that cull.comp wants to the start of each batch's range, in order.
#include "clusters.glsl"

layout(local_size_x = BLOCK_GROUPS) in;

struct IndexedDraw {
    uint indices, instances, firstIndex, firstVertex, firstInstance;
};

buffer DrawCounts { uint counts[]; }; // For each view: those of the blocks, and after all of them those of the batches.
readonly buffer Wanted { uint wanted[]; };
writeonly buffer Draws { IndexedDraw draws[]; };

layout(push_constant) uniform Constants { uint batchCount; };

shared uint earlier;

void main() {
    uint blocks = gl_NumWorkGroups.x, view = gl_WorkGroupID.y, block = gl_WorkGroupID.x, thread = gl_LocalInvocationIndex;
    uint batchIndex = groups.at[block * BLOCK_GROUPS].batch, own = counts[view * blocks + block];
    uint firstBlock = own != 0u ? batches.at[batchIndex].firstGroup / BLOCK_GROUPS : block, sum = 0u;
    if (thread == 0u) earlier = 0u;
    barrier();
    for (uint other = firstBlock + thread; other < block; other += BLOCK_GROUPS) sum += counts[view * blocks + other];
    if (sum != 0u) atomicAdd(earlier, sum);
    barrier();
    if (thread == 0u && own != 0u) atomicAdd(counts[gl_NumWorkGroups.y * blocks + view * batchCount + batchIndex], own);

    uint want = wanted[(view * blocks + block) * BLOCK_GROUPS + thread];
    if (want == 0u) return;
    // One draw spans from the first cluster that is wanted to the last.
    ClusterGroup group = groups.at[gl_GlobalInvocationID.x];
    uint base = firstClusterOf(group, levelOf(want)), first = clusters.at[base + findLSB(want)].firstIndex, last = base + findMSB(want & ALL_CLUSTERS);
    draws[(view * blocks + firstBlock) * BLOCK_GROUPS + earlier + (want >> 24)] = IndexedDraw(
        clusters.at[last].firstIndex + 3u * clusters.at[last].triangles - first, want >> 16 & 0xffu, first, submeshes.at[group.submesh].firstVertex, gl_GlobalInvocationID.x);
}
