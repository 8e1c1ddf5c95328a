// Rasterises the clusters that culling has binned. The includer gives the target, as SHADOWS, isBehind and plot.
layout(constant_id = 0) const bool CUTOUT = false;

#include "rasterize.glsl"

layout(binding = 33) readonly buffer ListedClusters { ListedCluster listed[]; };
// A view above a cluster group, and then a cluster, or for the camera its place among the listed ones.
layout(binding = 34) readonly buffer BinnedClusters { uvec2 binned[]; };
layout(binding = 37) writeonly buffer LargeTriangles { uvec2 largeTiles[MOST_LARGE]; Strip large[]; };

const float LARGE_AREA = 1024.0;

// Lists large solid triangles for raster_tiles.glsl, each with its view and the first and last of its tiles.
bool takesWhole(Strip t, ivec4 box, float area) {
    if (CUTOUT || area < LARGE_AREA) return false;
    uint place = atomicAdd(bins[work.bin].large, 1u);
    uvec4 tiles = uvec4(box) / uvec2(RASTER_TILE_WIDTH, RASTER_TILE_HEIGHT).xyxy;
    if (place < work.large) largeTiles[place] = uvec2(tileKey(tiles.xy, viewIndex), tileKey(tiles.zw, viewIndex)), large[place] = t;
    return place < work.large;
}

// A shadow map's triangle has its cluster group for an ID.
ClusterGroup groupWith(uint id) { return groups.at[SHADOWS ? id : groupOf(listed[id >> TRIANGLE_BITS])]; }

void shade(ivec2 pixel, float depth, vec2 slope) {
    if (!(depth > 0.0)) return;
    depth = min(depth, 1.0);
    if (CUTOUT && (isBehind(origin + pixel, depth) || isHoleAt(vec2(pixel) + 0.5))) return;
    plot(origin + pixel, depth, id);
}

void drawCluster(uint item, uint lane, uint lanes) {
    uvec2 entry = binned[item];
    chooseView(entry.x >> GROUP_BITS);
    uint groupIndex = entry.x % (1u << GROUP_BITS), cluster = SHADOWS ? entry.y : listed[entry.y].cluster;
    ClusterGroup group = groups.at[groupIndex];
    uint flags = batches.at[group.batch].flags;
    bool sun = (cullViews[viewIndex].flags & CULL_SUN) != 0u;
    int hidden = showsBackFaces(cullViews[viewIndex].flags, flags) ? 0 : (flags & BATCH_MIRRORED) != 0u ? -1 : 1;
    Swaying swaying = swayingOf(group);
    for (uint i = lane; i < clusters.at[cluster].triangles; i += lanes) {
        id = SHADOWS ? groupIndex : entry.y << TRIANGLE_BITS | i;
        drawTriangle(group, swaying, clusters.at[cluster].firstIndex + 3u * i, hidden, !sun);
    }
}
