#version 460
// Tests the sun's casters against what the early stage has drawn. It lists those that were left out and show after all.
#include "cull_clusters.glsl"
#include "hidden_casters.glsl"
#include "pyramid.glsl"

buffer HiddenCasters { uint hidden[]; };
readonly buffer OccluderPyramid { float pyramid[]; };

const int MOST_CELLS = 8; // Across a box.

// A box lies askew in a map, and fills little of the rectangle around it. So each cell of the pyramid is taken as a
// thick ray from the sun, which must miss the box or meet an occluder first.
bool isOccluded(ClusterGroup group, Cluster cluster) {
    mat3x4 toWorld = instances.at[group.instance].toWorld;
    ClipBox box = clipBox(view.worldToClip, toWorld, cluster.center, cluster.extent, swayReach(group.submesh));
    Footprint f = footprintOf(box, view.size);
    ivec2 high = ivec2(clamp(f.high, vec2(0.0), vec2(view.size - 1))) + view.origin, low = min(ivec2(min(f.low, vec2(view.size))) + view.origin, high);
    ivec2 pixels = ivec2(culling.occluderWidth, culling.occluderHeight);
    int level = clamp(findMSB(max(high.x - low.x, high.y - low.y) / MOST_CELLS), PYRAMID_BASE, PYRAMID_TOP), shift = level + 1; // Its pixels are 2×2 texels.
    int start = pyramidStart(pixels, level), width = pyramidSize(pixels, level).x;

    // The columns are the normals of the box's slabs. A whole texel and a little depth allow for snapping and rounding.
    mat3 slabs = transpose(inverse(mat3(view.worldToClip) * transpose(mat3(toWorld))));
    vec2 texel = 2.0 / vec2(view.size), cell = texel * float(1 << shift), first = 0.5 * cell - texel * vec2(view.origin) - 1.0 - box.center.xy;
    vec3 thickness = 1.001 * cluster.extent + (vec3(0.5 * cell + texel, 1e-6) + box.slack.xyz) * mat3(abs(slabs[0]), abs(slabs[1]), abs(slabs[2]));
    vec3 climb = transpose(slabs)[2], run = 1.0 / mix(climb, vec3(1e-12), lessThan(abs(climb), vec3(1e-12))), halfSpan = thickness * abs(run);

    bool shows = !(f.depth < 1.0 && dot(halfSpan, vec3(1.0)) < 1e30);
    for (int y = low.y >> shift; y <= high.y >> shift && !shows; y++) {
        for (int x = low.x >> shift; x <= high.x >> shift; x++) {
            vec3 middle = -(vec3(first + cell * vec2(x, y), 0.0) * slabs) * run;
            float nearest = -largest(-middle - halfSpan), farthest = largest(middle - halfSpan);
            shows = pyramid[start + y * width + x] <= min(box.center.z + nearest, f.depth) && nearest >= farthest || shows;
        }
    }
    return !shows;
}

void main() {
    uint place = begin();
    Chunk chunk = chunks[min(place, chunkCount - 1u)];
    if (place >= chunkCount) return;
    chooseView(chunk.view);
    Candidate c = candidateIn(chunk, true);
    ClusterGroup group = groups.at[c.group];
    bool shows = c.exists && viewIs(CULL_OCCLUDES) && isInView(c, group, batches.at[group.batch].flags);
    if (shows && isOccluded(group, clusterOf(group, c.cluster))) {
        uint bit = hiddenBitOf(c, group);
        shows = false, atomicOr(hidden[bit / 32u], 1u << bit % 32u);
    }
    mergeDraws(c, group, shows && wasHidden(c, group));
}
