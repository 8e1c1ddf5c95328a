#version 460
// Packs the chunks' draws to the start of each batch's room: a camera's in order, and a shadow map's by depth.
#define CANDIDATES readonly
#include "chunks.glsl"

// A shadow map's instances are numbered as their cluster groups, and a camera's as drawn.glsl says.
layout(constant_id = 0) const bool FOR_SHADOW_MAPS = false;

struct IndexedDraw {
    uint indices, instances, firstIndex, firstVertex, firstInstance;
};

// Those of each view's batches, and then those of each view's chunks, by rank. In a shadow map, a batch's is followed by
// that of each of its depth buckets, and then by how many of those have been packed.
buffer DrawCounts { uint counts[]; };
readonly buffer Wanted { MergedDraw wanted[]; };
writeonly buffer Draws { IndexedDraw draws[]; };

shared uint firstRank, blockRank, earlier, inBuckets[DEPTH_BUCKETS];

void main() {
    uint place = gl_WorkGroupID.y * CHUNK_ROW + gl_WorkGroupID.x, thread = gl_LocalInvocationIndex;
    Chunk chunk = chunks[min(place, chunkCount - 1u)];
    if (place >= chunkCount) return;
    if (thread == 0u) firstRank = blockRank = earlier = 0u;
    barrier();
    uint batch = batchOf(chunk.block), firstChunk = chunk.view * culling.chunks, firstCount = batchCountsOf(culling.views, 0u) + firstChunk;
    uint batchCounts = batchCountsOf(chunk.view, batch);
    if (FOR_SHADOW_MAPS) inBuckets[thread] = counts[batchCounts + 1u + thread];
    if (!FOR_SHADOW_MAPS) atomicAdd(firstRank, shareOfRank(chunk.view, batches.at[batch].firstGroup / BLOCK_GROUPS));
    atomicAdd(blockRank, shareOfRank(chunk.view, chunk.block));
    barrier();
    uint rank = blockRank + chunk.index, own = counts[firstCount + rank], sum = 0u;
    for (uint other = firstRank + thread; other < rank && own != 0u && !FOR_SHADOW_MAPS; other += CHUNK_CLUSTERS) sum += counts[firstCount + other];
    if (sum != 0u) atomicAdd(earlier, sum);
    barrier();
    if (thread == 0u && own != 0u) atomicAdd(counts[batchCounts], own);

    uint merged = (firstChunk + rank) * CHUNK_CLUSTERS + thread;
    MergedDraw d = wanted[merged];
    if (thread >= own) return;
    uint at = earlier + thread, firstInstance = merged * CHUNK_CLUSTERS, bucket = d.indices >> BUCKET_SHIFT;
    if (FOR_SHADOW_MAPS) {
        at = atomicAdd(counts[batchCounts + 1u + DEPTH_BUCKETS + bucket], 1u), firstInstance = d.groups % (1u << GROUP_BITS);
        for (uint nearer = 0u; nearer < bucket; nearer++) at += inBuckets[nearer];
    }
    draws[(firstChunk + rooms[batch].first) * CHUNK_CLUSTERS + at] = IndexedDraw(d.indices % (1u << BUCKET_SHIFT), d.groups >> GROUP_BITS, d.firstIndex, 0u, firstInstance);
}
