#version 460
// Culls instances, and lists their candidates. A thread takes one cluster group from one view.
//
// Where a batch could overflow its room, a first dispatch measures it. It then gets the least coarsening that fits.
#define CANDIDATES
#include "chunks.glsl"
#include "detail.glsl"

readonly buffer SunMaps { uint sunMaps[]; }; // By caster.

bool isShown(ClusterGroup group, Batch batch) {
    uint flags = instances.at[group.instance].flags;
    if (group.instance == 0u || (flags & INSTANCE_HIDDEN) != 0u) return false;
    uint layers = appearanceFlagsOf(group.instance) >> (viewIs(CULL_SHADOWS) ? CASTING_SHIFT : 0);
    if ((layers & ~view.ignoredLayers & ALL_LAYERS) == 0u) return false;
    if (!viewIs(CULL_SHADOWS)) return true;
    if ((flags & INSTANCE_SKY_DOME) != 0u || (batch.flags & BATCH_CASTS) == 0u) return false;
    return view.casters == IN_ANY_MAP || view.casters == sunMaps[instances.at[group.instance].caster];
}

// How many of a submesh's clusters have parents whose error would show somewhere in it, if no more than the most.
uint candidatesOf(Submesh s, Detail d, uint coarsening, uint most) {
    // The margins cover the rounding of the boxes within its own.
    float allowed = 0.99 * allowedError(d, s.center, s.extent + 1e-5 * (s.extent + abs(s.center)), coarsening);
    uint least = min(s.roots, most);
    while (least < most) {
        uint middle = (least + most) / 2u;
        if (clusters.at[s.firstCluster + middle].parent.error > allowed) least = middle + 1u;
        else most = middle;
    }
    return least;
}

const uint ROW = 8u;

shared uint counts[BLOCK_GROUPS], rows[BLOCK_GROUPS / ROW], firstPlace;

// Returns the sum over the threads up to this one, and that over all.
uvec2 sumsOf(uint count) {
    uint thread = gl_LocalInvocationIndex;
    uvec2 sum = uvec2(0u);
    counts[thread] = count;
    barrier();
    for (uint i = 0u; i < ROW; i++) sum.x += i <= thread % ROW ? counts[thread / ROW * ROW + i] : 0u;
    if (thread % ROW == ROW - 1u) rows[thread / ROW] = sum.x;
    barrier();
    for (uint i = 0u; i < BLOCK_GROUPS / ROW; i++) sum += uvec2(i < thread / ROW ? rows[i] : 0u, rows[i]);
    return sum;
}

void listChunks(uint count, uint coarsening) {
    uint thread = gl_LocalInvocationIndex, block = gl_WorkGroupID.x;
    if (thread == 0u && count != 0u) {
        firstPlace = atomicAdd(chunkCount, count);
        atomicAdd(sums[gl_WorkGroupID.y * spanCount() + block / SPAN_BLOCKS], count);
        uint end = firstPlace + count;
        if (firstPlace < CHUNK_ROW) atomicMax(dispatch.x, min(end, CHUNK_ROW)), dispatch.z = 1u;
        if ((end - 1u) / CHUNK_ROW != (firstPlace - 1u) / CHUNK_ROW) atomicMax(dispatch.y, (end - 1u) / CHUNK_ROW + 1u);
    }
    barrier();
    for (uint i = thread; i < count; i += BLOCK_GROUPS) chunks[firstPlace + i] = Chunk(gl_WorkGroupID.y, block, i, coarsening);
}

void main() {
    chooseView(gl_WorkGroupID.y);
    uint index = gl_GlobalInvocationID.x, batchIndex = batchOf(gl_WorkGroupID.x), room = rooms[batchIndex].chunks;
    uint needs = culling.views * spanCount() + (gl_WorkGroupID.y * culling.batches + batchIndex) * COARSENINGS;
    Batch batch = batches.at[batchIndex];
    ClusterGroup group = groups.at[index];
    Submesh s = submeshes.at[group.submesh];

    // What lies beyond a batch's end is left over from other batches.
    bool shown = index - batch.firstGroup < batch.groups && isShown(group, batch);
    uint count = shown && inView(clipBox(view.worldToClip, instances.at[group.instance].toWorld, s.center, s.extent, swayReach(group.submesh))) ? s.clusters : 0u;

    // Measuring and listing share their code, so that they agree to the last bit.
    bool measures = culling.measures != 0u;
    uint coarsening = 0u;
    while (!measures && coarsening < COARSENINGS - 1u && sums[needs + coarsening] > room) coarsening++;
    uvec2 sum;
    do {
        if (count > s.roots) count = candidatesOf(s, detailOf(group.instance), coarsening, count);
        sum = sumsOf(count);
        if (measures && gl_LocalInvocationIndex == 0u && sum.y != 0u && sums[needs + coarsening] <= room) atomicAdd(sums[needs + coarsening], chunksFor(sum.y));
    } while (measures && ++coarsening < COARSENINGS - 1u);
    if (!measures) ends[firstEndOf(gl_WorkGroupID.y, gl_WorkGroupID.x) + gl_LocalInvocationIndex] = sum.x;
    listChunks(measures ? 0u : chunksFor(sum.y), coarsening);
}
