// Culls instances and then their clusters, and lists what is left for one of the two rasterisers.
// A thread takes one cluster group from one view. The includer gives the stage, as SHADOWS and LATE.
#include "bounds.glsl"
#include "clusters.glsl"
#include "pyramid.glsl"

layout(local_size_x = BLOCK_GROUPS) in;

layout(constant_id = 1) const bool IN_SOFTWARE = false; // For the compute rasteriser.

readonly buffer CullViews { CullView cullViews[]; };
readonly buffer SunMaps { uint sunMaps[]; }; // By caster.
buffer DrawCounts { uint counts[]; };           // Raster bins, or the draws of each block.
writeonly buffer Wanted { uint wanted[]; }; // Binned clusters, or a draw for each cluster group.
buffer States { uint states[]; };
buffer FrameCounters { Counters counters; uint seen[]; };
readonly buffer Pyramid { float pyramid[]; };

// With no history, what covers this share of the screen is taken for an occluder.
const float LARGE = 1.0 / 128.0;

CullView view;

bool viewIs(int flag) { return (view.flags & flag) != 0u; }

bool inView(ClipBox box) {
    bool inside = inFrustum(box, !viewIs(CULL_SUN));
    for (int i = 0; i < 4 && SHADOWS; i++) inside = inside && reachOf(box, cullViews[gl_WorkGroupID.y].sides[i]) >= 0.0;
    return inside;
}

bool isOccluded(ClipBox box) {
    Footprint f = footprintOf(box, view.size);
    ivec2 high = min(ivec2(max(f.high, 0.0)), view.size - 1), low = min(ivec2(min(f.low, vec2(view.size))), high);
    int level = clamp(findMSB(max(high.x - low.x, high.y - low.y)) - 1, PYRAMID_BASE, PYRAMID_TOP);
    int start = pyramidStart(level), width = pyramidSize(level).x;
    low >>= level, high >>= level;
    if (!(f.depth < 1.0)) return false;
    for (int y = low.y; y <= high.y; y++) {
        for (int x = low.x; x <= high.x; x++) {
            if (!(pyramid[start + y * width + x] > f.depth)) return false;
        }
    }
    return true;
}

bool isLarge(ClipBox box) {
    Footprint f = footprintOf(box, view.size);
    vec2 share = max(f.high - f.low, 0.0) / vec2(view.size);
    return share.x * share.y >= LARGE;
}

bool isShown(ClusterGroup group, Batch batch) {
    if (group.instance == 0u || (instances.at[group.instance].flags & INSTANCE_HIDDEN) != 0u) return false;
    if (!SHADOWS) return true;
    if ((instances.at[group.instance].flags & INSTANCE_SKY_DOME) != 0u) return false;
    return (batch.flags & BATCH_CASTS) != 0u && (view.casters == IN_ANY_MAP || view.casters == sunMaps[instances.at[group.instance].caster]);
}

// The coarsest level whose error would not show. A shadow's does not follow the host's wish for
// less detail, so that a change of that leaves cached maps as they are.
uint chooseLevel(ClusterGroup group, mat3x4 toWorld, ClipBox box) {
    float allowed = nearestW(box) * (SHADOWS ? 1.0 : instances.at[group.instance].coarseness) / (view.lodScale * largestScale(toWorld));
    return view.lodScale > 0.0 ? coarsestLevel(group, allowed) : 0u;
}

// Takes a bit for each of a cluster group's clusters, and returns those that face the view from within it,
// and those of them that nothing hides.
uvec2 cullClusters(ClusterGroup group, Batch batch, mat3x4 toWorld, uint level, uint candidates) {
    if (submeshes.at[group.submesh].toPrevious != 0u || viewIs(CULL_NOTHING)) return uvec2(candidates); // A pose outdates their bounds.
    bool oneSided = !showsBackFaces(view.flags, batch.flags), whole = submeshes.at[group.submesh].levels[level].clusters == 1u;
    vec3 toEye = view.eye.xyz - vec3(toWorld[0].w, toWorld[1].w, toWorld[2].w) * view.eye.w;
    vec4 eye = vec4(toEye * inverse(mat3(toWorld)), view.eye.w);
    uvec2 left = uvec2(0u);
    for (; candidates != 0u; candidates &= candidates - 1u) {
        Cluster c = clusters.at[firstClusterOf(group, level) + findLSB(candidates)];
        ClipBox box = clipBox(view.worldToClip, toWorld, c.center, c.extent);
        if (oneSided && facesAway(c, eye) || !inView(box)) continue;
        left.x |= candidates & -candidates;
        if (!LATE || whole || !isOccluded(box)) left.y |= candidates & -candidates;
    }
    return left;
}

// Returns a cluster group's new state, and the clusters of it that this stage draws.
uint cull(ClusterGroup group, Batch batch, uint state, out uint draws) {
    draws = 0u;
    mat3x4 toWorld = instances.at[group.instance].toWorld;
    ClipBox box = clipBox(view.worldToClip, toWorld, submeshes.at[group.submesh].center, submeshes.at[group.submesh].extent);
    if (!inView(box) && !viewIs(CULL_NOTHING)) return 0u;
    uint level = LATE ? levelOf(state) : chooseLevel(group, toWorld, box), total = submeshes.at[group.submesh].levels[level].clusters;
    uint candidates = (1u << min(total - min(total, group.firstCluster), GROUP_CLUSTERS)) - 1u, before = state & ALL_CLUSTERS;

    if (!LATE && viewIs(CULL_OCCLUDES)) {
        if (viewIs(CULL_RESET_HISTORY)) candidates &= isLarge(box) ? ALL_CLUSTERS : 0u;
        else candidates &= before != 0u && level != levelOf(state) ? ALL_CLUSTERS : before;
    }
    bool hidden = LATE && isOccluded(box);
    uvec2 left = hidden ? uvec2(0u) : cullClusters(group, batch, toWorld, level, candidates);
    state = left.y | level << STATE_LEVEL_SHIFT;
    if (!SHADOWS && (batch.flags & BATCH_DEFERRED) == 0u) return state;

    draws = LATE ? left.y & ~before : left.y;
    hidden = hidden || total <= GROUP_CLUSTERS && left.x != 0u && left.y == 0u;
    return hidden && before == 0u && group.firstCluster == 0u ? state | STATE_OCCLUDED : state;
}

shared uint blockClusters, blockFirst, blockTriangles, blockOccluded;
shared uvec2 keys[BLOCK_GROUPS];
shared uint heads[2], tails[2];

// The order in a raster bin does not matter, since a triangle's ID does not depend on it.
void addToBin(ClusterGroup group, Batch batch, uint level, uint draws) {
    uint place = draws != 0u ? atomicAdd(blockClusters, bitCount(draws)) : 0u;
    barrier();
    if (gl_LocalInvocationIndex == 0u && blockClusters != 0u) blockFirst = atomicAdd(counts[4u * batch.bin], blockClusters);
    barrier();
    for (place += batch.binStart * gl_NumWorkGroups.y + blockFirst; draws != 0u; draws &= draws - 1u, place++) {
        wanted[2u * place] = gl_GlobalInvocationID.x << CLUSTER_BITS | findLSB(draws) | gl_WorkGroupID.y << (GROUP_BITS + CLUSTER_BITS);
        wanted[2u * place + 1u] = firstClusterOf(group, level) + findLSB(draws);
    }
}

// Neighbours that want the same triangles become one instanced draw. draws.comp then lines the
// draws up in the cluster groups' order, which decides between surfaces at the same depth.
void mergeDraws(ClusterGroup group, uint level, uint draws) {
    uint thread = gl_LocalInvocationIndex, word = thread / 32u, bit = thread % 32u;
    keys[thread] = uvec2(group.submesh, draws | level << STATE_LEVEL_SHIFT | group.firstCluster << 11);
    barrier();
    bool head = draws != 0u && (thread == 0u || keys[max(thread, 1u) - 1u] != keys[thread]);
    if (head) atomicOr(heads[word], 1u << bit);
    if (draws != 0u && (thread == BLOCK_GROUPS - 1u || keys[(thread + 1u) % BLOCK_GROUPS] != keys[thread])) atomicOr(tails[word], 1u << bit);
    barrier();
    uint rank = bitCount(heads[word] & ((1u << bit) - 1u)) + (word == 1u ? bitCount(heads[0]) : 0);
    uint run = tails[word] >> bit != 0u ? findLSB(tails[word] >> bit) + 1u : 33u - bit + findLSB(tails[1]);
    uint block = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    wanted[block * BLOCK_GROUPS + thread] = head ? draws | level << STATE_LEVEL_SHIFT | run << 16 | rank << 24 : 0u;
    if (thread == 0u) counts[block] = bitCount(heads[0]) + bitCount(heads[1]);
}

void count(ClusterGroup group, uint state, uint draws) {
    uint triangles = 0u;
    for (; draws != 0u; draws &= draws - 1u) triangles += clusters.at[firstClusterOf(group, levelOf(state)) + findLSB(draws)].triangles;
    if (triangles != 0u) atomicAdd(blockTriangles, triangles);
    if ((state & STATE_OCCLUDED) != 0u) atomicAdd(blockOccluded, 1u);
    bool lastWord = LATE || !viewIs(CULL_OCCLUDES);
    if (lastWord && (state & ALL_CLUSTERS) != 0u) atomicOr(seen[group.instance / 32u], 1u << group.instance % 32u);
}

void main() {
    if (gl_LocalInvocationIndex == 0u) blockClusters = blockFirst = blockTriangles = blockOccluded = heads[0] = heads[1] = tails[0] = tails[1] = 0u;
    barrier();
    view = cullViews[gl_WorkGroupID.y];

    // What lies beyond a batch's end is left over from other batches.
    uint index = gl_GlobalInvocationID.x, state = 0u, draws = 0u;
    Batch batch = batches.at[groups.at[gl_WorkGroupID.x * BLOCK_GROUPS].batch];
    ClusterGroup group = groups.at[index];
    if (index - batch.firstGroup < batch.groups && isShown(group, batch)) state = cull(group, batch, SHADOWS ? 0u : states[index], draws);
    if (!SHADOWS) {
        states[index] = state;
        count(group, state, draws);
    }
    if (IN_SOFTWARE) addToBin(group, batch, levelOf(state), draws);
    else mergeDraws(group, levelOf(state), draws);

    if (SHADOWS || gl_LocalInvocationIndex != 0u) return;
    if (blockTriangles != 0u) atomicAdd(counters.triangles, blockTriangles);
    if (blockOccluded != 0u) atomicAdd(counters.occluded, blockOccluded);
}
