#version 460
// Writes ObjectID from the visibility buffer.
#include "clusters.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

readonly buffer VisibilityBuffer { uvec2 visibility[]; };
readonly buffer ListedClusters { ListedCluster listedClusters[]; };
layout(rg32f) uniform writeonly image2D objectID;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    uvec2 nearest = visibility[pixel.y * frame.sceneSize.x + pixel.x];
    uint instance = groups.at[nearest.y != 0u ? groupOf(listedClusters[nearest.x >> TRIANGLE_BITS]) : 0u].instance;
    imageStore(objectID, pixel, nearest.y != 0u ? vec4(instance, appearanceFlagsOf(instance), 0.0, 0.0) : vec4(0.0));
}
