// Culling takes two steps. The first finds each instance's candidates: as many of its submesh's first
// clusters as its nearest point could need. The second tests those, a chunk for each work group.
//
// Chunks are listed in any order. Their ranks follow the cluster groups' order, and so do triangles' IDs
// and the hardware's draws, which decide between surfaces at the same depth.
#include "bounds.glsl"
#include "clusters.glsl"
#include "types.glsl"

layout(local_size_x = CHUNK_CLUSTERS) in;

layout(push_constant) uniform Constants { Culling culling; };

readonly buffer CullViews { CullView cullViews[]; };
readonly buffer Rooms { Room rooms[]; }; // By batch.
// The dispatch over all chunks. Then come the chunks in each view's spans, and what each view's batches would take.
CANDIDATES buffer ChunkCounts { uvec3 dispatch; uint chunkCount, sums[]; };
CANDIDATES buffer Chunks { Chunk chunks[]; };
// For each view and cluster group: the candidates in its block, up to and with its own.
CANDIDATES buffer CandidateEnds { uint ends[]; };

uint spanCount() { return (culling.blocks + SPAN_BLOCKS - 1u) / SPAN_BLOCKS; }
uint chunksFor(uint candidates) { return (candidates + CHUNK_CLUSTERS - 1u) / CHUNK_CLUSTERS; }
uint firstEndOf(uint view, uint block) { return (view * culling.blocks + block) * BLOCK_GROUPS; }
uint batchCountsOf(uint view, uint batch) { return (view * culling.batches + batch) * culling.batchWords; }
uint batchOf(uint block) { return groups.at[block * BLOCK_GROUPS].batch; }

// A thread's share of the chunks that a view has before a block. The work group's sum is the rank of the block's first.
uint shareOfRank(uint view, uint block) {
    uint thread = gl_LocalInvocationIndex, span = block / SPAN_BLOCKS, sum = 0u;
    if (thread < block % SPAN_BLOCKS) sum = chunksFor(ends[firstEndOf(view, span * SPAN_BLOCKS + thread) + BLOCK_GROUPS - 1u]);
    for (uint other = thread; other < span; other += CHUNK_CLUSTERS) sum += sums[view * spanCount() + other];
    return sum;
}
