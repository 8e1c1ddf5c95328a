#version 460
// Packs the chunks' draws to the start of each batch's room, in order.
#define CANDIDATES readonly
#include "chunks.glsl"

// A shadow map's instances are numbered as their cluster groups, and a camera's as drawn.glsl says.
layout(constant_id = 0) const bool FOR_SHADOW_MAPS = false;

struct IndexedDraw {
    uint indices, instances, firstIndex, firstVertex, firstInstance;
};

buffer DrawCounts { uint counts[]; }; // Those of each view's batches, and then those of each view's chunks, by rank.
readonly buffer Wanted { MergedDraw wanted[]; };
writeonly buffer Draws { IndexedDraw draws[]; };

shared uint firstRank, blockRank, earlier;

void main() {
    uint place = gl_WorkGroupID.y * CHUNK_ROW + gl_WorkGroupID.x, thread = gl_LocalInvocationIndex;
    Chunk chunk = chunks[min(place, chunkCount - 1u)];
    if (place >= chunkCount) return;
    if (thread == 0u) firstRank = blockRank = earlier = 0u;
    barrier();
    uint batch = batchOf(chunk.block), firstChunk = chunk.view * culling.chunks, firstCount = culling.views * culling.batches + firstChunk;
    atomicAdd(firstRank, shareOfRank(chunk.view, batches.at[batch].firstGroup / BLOCK_GROUPS));
    atomicAdd(blockRank, shareOfRank(chunk.view, chunk.block));
    barrier();
    uint rank = blockRank + chunk.index, own = counts[firstCount + rank], sum = 0u;
    for (uint other = firstRank + thread; other < rank && own != 0u; other += CHUNK_CLUSTERS) sum += counts[firstCount + other];
    if (sum != 0u) atomicAdd(earlier, sum);
    barrier();
    if (thread == 0u && own != 0u) atomicAdd(counts[chunk.view * culling.batches + batch], own);

    uint merged = (firstChunk + rank) * CHUNK_CLUSTERS + thread;
    MergedDraw d = wanted[merged];
    uint firstInstance = FOR_SHADOW_MAPS ? d.groups % (1u << GROUP_BITS) : merged * CHUNK_CLUSTERS;
    if (thread < own) draws[(firstChunk + rooms[batch].first) * CHUNK_CLUSTERS + earlier + thread] = IndexedDraw(d.indices, d.groups >> GROUP_BITS, d.firstIndex, 0u, firstInstance);
}
