#version 460
// For the compute rasteriser.
#include "clusters.glsl"

readonly buffer VisibilityBuffer { uvec2 visibility[]; };
readonly buffer ListedClusters { ListedCluster listedClusters[]; };

uvec2 triangleAt(ivec2 pixel, out float depth) {
    uvec2 nearest = visibility[pixel.y * frame.sceneSize.x + pixel.x];
    depth = uintBitsToFloat(nearest.y);
    if (nearest.y == 0u) return uvec2(NO_GROUP);
    ListedCluster c = listedClusters[nearest.x >> TRIANGLE_BITS];
    return uvec2(groupOf(c), clusters.at[c.cluster].firstIndex + 3u * bitfieldExtract(nearest.x, 0, TRIANGLE_BITS));
}

#include "sort_tiles.glsl"
