#version 460
// Culls clusters for the camera. The early stage draws what the last frame saw, and the late one
// tests everything in view against the depth of that.
#include "cull_clusters.glsl"
#include "pyramid.glsl"

layout(constant_id = 0) const bool LATE = false;

buffer ListedClusters { ListedCluster listed[]; };
buffer States { uint states[]; }; // By cluster group.
buffer FrameCounters { Counters counters; uint seenInstances[]; };
readonly buffer LastSeenClusters { uint lastSeen[]; };
buffer SeenClusters { uint seen[]; };
readonly buffer OccluderPyramid { float pyramid[]; };
// The depth that the pyramid was made from, as either rasteriser keeps it.
readonly buffer PackedOccluders { vec2 visibility[]; };
uniform sampler2D occluderDepth;

// With no history, what covers this share of the screen is taken for an occluder.
const float LARGE = 1.0 / 128.0;

// Whether the pixels in some bounds, of which the last two are included, are all nearer than a depth.
bool pixelsHide(ivec2 low, ivec2 high, float depth) {
    const int SIDE = 1 << PYRAMID_BASE;
    bool hide = true;
    for (int i = 0; i < SIDE * SIDE; i++) {
        ivec2 pixel = min(low + ivec2(i % SIDE, i / SIDE), high);
        hide = (IN_SOFTWARE ? visibility[pixel.y * view.size.x + pixel.x].y : texelFetch(occluderDepth, pixel, 0).r) > depth && hide;
    }
    return hide;
}

// Among foliage, most squares have a gap. So where one of the finest fails to hide a box, the pixels of it that the box covers decide.
bool isOccluded(ClipBox box) {
    Footprint f = footprintOf(box, view.size);
    ivec2 high = min(ivec2(max(f.high, 0.0)), view.size - 1), low = min(ivec2(min(f.low, vec2(view.size))), high);
    int side = max(high.x - low.x, high.y - low.y), level = side < 8 << PYRAMID_BASE ? PYRAMID_BASE : min(findMSB(side) - 1, PYRAMID_TOP);
    int start = pyramidStart(view.size, level), width = pyramidSize(view.size, level).x;
    if (!(f.depth < 1.0)) return false;
    for (int y = low.y >> level; y <= high.y >> level; y++) {
        for (int x = low.x >> level; x <= high.x >> level; x++) {
            if (pyramid[start + y * width + x] > f.depth) continue;
            if (level > PYRAMID_BASE || !pixelsHide(max(ivec2(x, y) << level, low), min((ivec2(x, y) + 1 << level) - 1, high), f.depth)) return false;
        }
    }
    return true;
}

bool isLarge(ClipBox box) {
    Footprint f = footprintOf(box, view.size);
    vec2 share = max(f.high - f.low, 0.0) / vec2(view.size);
    return share.x * share.y >= LARGE;
}

ClipBox boxOf(ClusterGroup group) {
    return clipBox(view.worldToClip, instances.at[group.instance].toWorld, submeshes.at[group.submesh].center, submeshes.at[group.submesh].extent, swayReach(group.submesh));
}

bool wasSeen(ClusterGroup group, uint cluster) {
    if (viewIs(CULL_RESET_HISTORY)) return isLarge(boxOf(group));
    uint bit = historyBitOf(0u, group, cluster, HISTORY_BITS);
    return (lastSeen[bit / 32u] >> bit % 32u & 1u) != 0u;
}

shared uint chunkTriangles, chunkOccluded;

// An instance's first candidate speaks for it.
bool staysInView(Candidate c, ClusterGroup group, bool inView, bool deferred) {
    bool first = c.exists && c.cluster == submeshes.at[group.submesh].firstCluster, hidden = first && isOccluded(boxOf(group));
    if (hidden && deferred && states[c.group] == 0u) states[c.group] = STATE_OCCLUDED, atomicAdd(chunkOccluded, 1u);
    if (hidden || !inView) return false;
    if (submeshes.at[group.submesh].clusters == 1u || viewIs(CULL_NOTHING)) return true;
    Cluster cluster = clusterOf(group, c.cluster);
    return !isOccluded(clipBox(view.worldToClip, instances.at[group.instance].toWorld, cluster.center, cluster.extent, swayReach(group.submesh)));
}

void noteSeen(ClusterGroup group, uint cluster) {
    uint bit = historyBitOf(0u, group, cluster, HISTORY_BITS), word = group.instance / 32u, own = 1u << group.instance % 32u;
    if (LATE) atomicOr(seen[bit / 32u], 1u << bit % 32u);
    if ((seenInstances[word] & own) == 0u) atomicOr(seenInstances[word], own);
}

void main() {
    if (gl_LocalInvocationIndex == 0u) chunkTriangles = chunkOccluded = 0u;
    uint place = begin(), last = chunkCount - 1u;
    if (place > last) return;
    chooseView(0u);
    Candidate c = LATE ? Candidate(0u, min(place, last), 0u, 0u, 0u, true) : candidateIn(chunks[min(place, last)], true);
    uint number = c.rank * CHUNK_CLUSTERS + gl_LocalInvocationIndex, flags = 0u;
    if (LATE) flags = listed[number].group >> GROUP_BITS << GROUP_BITS, c.group = listed[number].group - flags, c.cluster = listed[number].cluster;
    ClusterGroup group = groups.at[c.group];
    uint batchFlags = batches.at[group.batch].flags;
    bool deferred = (batchFlags & BATCH_DEFERRED) != 0u, visible;

    if (LATE) {
        c.exists = (flags & LISTED_EXISTS) != 0u;
        visible = staysInView(c, group, (flags & LISTED_IN_VIEW) != 0u, deferred);
    } else {
        visible = c.exists && isInView(c, group, batchFlags);
        flags = (c.exists ? LISTED_EXISTS : 0u) | (visible ? LISTED_IN_VIEW : 0u);
        if (visible && viewIs(CULL_OCCLUDES)) visible = wasSeen(group, c.cluster);
    }
    if (visible && (LATE || !viewIs(CULL_OCCLUDES))) noteSeen(group, c.cluster);

    bool draws = visible && deferred && (flags & LISTED_DRAWN) == 0u;
    if (draws) flags |= LISTED_DRAWN, atomicAdd(chunkTriangles, clusters.at[c.cluster].triangles);
    if (draws && !LATE) states[c.group] = STATE_DRAWN;
    if (draws || !LATE) listed[number] = ListedCluster(c.group | flags, c.cluster);
    list(c, group, draws, number);

    if (gl_LocalInvocationIndex != 0u) return;
    if (chunkTriangles != 0u) atomicAdd(counters.triangles, chunkTriangles);
    if (chunkOccluded != 0u) atomicAdd(counters.occluded, chunkOccluded);
    if (c.coarsening != 0u) counters.coarsened = 1u;
}
