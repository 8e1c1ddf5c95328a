// Tests candidates, and lists those that are left for one of the two rasterisers. The includer gives main.
#define CANDIDATES readonly
#include "chunks.glsl"
#include "detail.glsl"

layout(constant_id = 1) const bool IN_SOFTWARE = false; // For the compute rasteriser.

buffer DrawCounts { uint counts[]; };        // Raster bins, or as draws.comp says.
writeonly buffer Wanted { uint wanted[]; }; // Binned clusters, or a MergedDraw for each candidate.

struct Candidate {
    uint view, rank; // Of its chunk.
    uint coarsening;
    uint group, cluster;
    bool exists; // If not, it only fills up the chunk.
};

shared uint blockEnds[BLOCK_GROUPS], blockRank, binned, firstBinned;
shared uvec2 votes[3];

// Returns a work group's place in the list of chunks. It may be past the end.
uint begin() {
    if (gl_LocalInvocationIndex == 0u) blockRank = binned = 0u, votes[0] = votes[1] = votes[2] = uvec2(0u);
    barrier();
    return gl_WorkGroupID.y * CHUNK_ROW + gl_WorkGroupID.x;
}

Candidate candidateIn(Chunk chunk, bool needsRank) {
    uint thread = gl_LocalInvocationIndex, share = needsRank ? shareOfRank(chunk.view, chunk.block) : 0u;
    blockEnds[thread] = ends[firstEndOf(chunk.view, chunk.block) + thread];
    if (share != 0u) atomicAdd(blockRank, share);
    barrier();
    uint own = chunk.index * CHUNK_CLUSTERS + thread, place = min(own, blockEnds[BLOCK_GROUPS - 1u] - 1u), slot = 0u;
    for (uint step = BLOCK_GROUPS / 2u; step != 0u; step /= 2u) slot += blockEnds[slot + step - 1u] <= place ? step : 0u;
    uint group = chunk.block * BLOCK_GROUPS + slot, before = slot != 0u ? blockEnds[max(slot, 1u) - 1u] : 0u;
    return Candidate(chunk.view, blockRank + chunk.index, chunk.coarsening, group, submeshes.at[groups.at[group].submesh].firstCluster + place - before, own == place);
}

// A pose outdates the bounds of a submesh's clusters. They all take its own, and so have one level of detail.
Cluster clusterOf(ClusterGroup group, uint index) {
    Cluster c = clusters.at[index];
    if (submeshes.at[group.submesh].toPrevious == 0u) return c;
    c.center = c.own.center = c.parent.center = submeshes.at[group.submesh].center;
    c.extent = c.own.extent = c.parent.extent = submeshes.at[group.submesh].extent;
    c.cone.w = 0.0;
    return c;
}

// Whether a cluster has the right level of detail, and faces the view from within it.
bool isInView(Candidate candidate, ClusterGroup group, uint batchFlags) {
    Cluster c = clusterOf(group, candidate.cluster);
    if (submeshes.at[group.submesh].clusters > submeshes.at[group.submesh].roots) {
        Detail d = detailOf(group.instance);
        if (c.own.error > allowedError(d, c.own.center, c.own.extent, candidate.coarsening)) return false;
        if (c.parent.error <= allowedError(d, c.parent.center, c.parent.extent, candidate.coarsening)) return false;
    }
    mat3x4 toWorld = instances.at[group.instance].toWorld;
    vec3 reach = swayReach(group.submesh);
    if (c.cone.w > 0.0 && reach == vec3(0.0) && !showsBackFaces(view.flags, batchFlags) && !viewIs(CULL_NOTHING)) {
        vec3 toEye = view.eye.xyz - vec3(toWorld[0].w, toWorld[1].w, toWorld[2].w) * view.eye.w;
        if (facesAway(c, vec4(toEye * inverse(mat3(toWorld)), view.eye.w))) return false;
    }
    return submeshes.at[group.submesh].clusters == 1u || inView(clipBox(view.worldToClip, toWorld, c.center, c.extent, reach));
}

// A cluster's bit in a table of what some frame saw. Clusters may share one, since a wrong guess costs only time.
uint historyBitOf(uint view, ClusterGroup group, uint cluster, int bits) {
    uint first = group.instance * 0x9e3779b1u + group.submesh * 0x85ebca6bu + view * 0xc2b2ae35u >> 32 - bits;
    return (first + cluster - submeshes.at[group.submesh].firstCluster) % (1u << bits);
}

// The order in a raster bin does not matter, since a triangle's ID does not depend on it.
void addToBin(Candidate c, uint batch, bool draws, uint cluster) {
    uint place = draws ? atomicAdd(binned, 1u) : 0u;
    barrier();
    if (gl_LocalInvocationIndex == 0u && binned != 0u) firstBinned = atomicAdd(counts[4u * batches.at[batch].bin], binned);
    barrier();
    place += rooms[batch].binFirst * CHUNK_CLUSTERS * culling.views + firstBinned;
    if (draws) wanted[2u * place] = c.group | c.view << GROUP_BITS, wanted[2u * place + 1u] = cluster;
}

// Returns how many threads before this one vote yes, and how many do in all.
uvec2 vote(uint round, bool yes) {
    uint thread = gl_LocalInvocationIndex, bit = 1u << thread % 32u;
    if (yes) atomicOr(votes[round][thread / 32u], bit);
    barrier();
    ivec2 before = bitCount(votes[round] & (thread < 32u ? uvec2(bit - 1u, 0u) : uvec2(~0u, bit - 1u))), all = bitCount(votes[round]);
    return uvec2(before.x + before.y, all.x + all.y);
}

// A camera's draws keep their order, which settles ties in depth.
uint depthBucketOf(Candidate c, ClusterGroup group) {
    vec4 clip = view.worldToClip * vec4(vec4(clusterOf(group, c.cluster).center, 1.0) * instances.at[group.instance].toWorld, 1.0);
    float depth = viewIs(CULL_SUN) ? 1.0 - clip.z : 0.25 + log2(max(clip.w, 1e-6)) / 16.0;
    return viewIs(CULL_SHADOWS) ? min(uint(max(depth, 0.0) * DEPTH_BUCKETS), DEPTH_BUCKETS - 1u) : 0u;
}

// A cluster group, its submesh under its depth bucket, a first index and one past the last.
shared uvec4 single[CHUNK_CLUSTERS], joined[CHUNK_CLUSTERS];

// Clusters whose indices follow one another become one draw, and neighbours that want the same
// triangles one instanced draw. draws.comp then lines the chunks' draws up.
void mergeDraws(Candidate c, ClusterGroup group, bool draws) {
    uint thread = gl_LocalInvocationIndex, before = max(thread, 1u) - 1u, after = min(thread + 1u, CHUNK_CLUSTERS - 1u);
    uint first = clusters.at[c.cluster].firstIndex, chunk = c.view * culling.chunks + c.rank;
    uvec2 kept = vote(0u, draws);
    if (draws) single[kept.x] = uvec4(c.group, depthBucketOf(c, group) << BUCKET_SHIFT | group.submesh, first, first + 3u * clusters.at[c.cluster].triangles);
    barrier();

    uvec4 own = single[thread];
    bool head = thread < kept.y && (thread == 0u || single[before].xyw != own.xyz), tail = thread + 1u == kept.y || single[after].xyz != own.xyw;
    uvec2 runs = vote(1u, head);
    if (head) joined[runs.x].x = own.x, joined[runs.x].y = own.y, joined[runs.x].z = own.z;
    if (thread < kept.y && tail) joined[runs.x - uint(!head)].w = own.w;
    barrier();

    own = joined[thread];
    head = thread < runs.y && (thread == 0u || joined[before] + uvec4(1u, 0u, 0u, 0u) != own);
    uvec2 merged = vote(2u, head);
    uvec2 later = votes[2] & (thread < 32u ? uvec2(~1u << thread, ~0u) : uvec2(0u, ~1u << thread % 32u));
    uint end = later.x != 0u ? findLSB(later.x) : later.y != 0u ? 32u + findLSB(later.y) : runs.y, place = 3u * (chunk * CHUNK_CLUSTERS + merged.x);
    uint bucket = own.y >> BUCKET_SHIFT;
    if (head) wanted[place] = own.x | end - thread << GROUP_BITS, wanted[place + 1u] = own.z, wanted[place + 2u] = own.w - own.z | bucket << BUCKET_SHIFT;
    if (head && viewIs(CULL_SHADOWS)) atomicAdd(counts[batchCountsOf(c.view, group.batch) + 1u + bucket], 1u);
    if (thread == 0u) counts[batchCountsOf(culling.views, 0u) + chunk] = merged.y;
}

// A raster bin knows the cluster by the given number.
void list(Candidate c, ClusterGroup group, bool draws, uint number) {
    if (IN_SOFTWARE) addToBin(c, group.batch, draws, number);
    else mergeDraws(c, group, draws);
}
