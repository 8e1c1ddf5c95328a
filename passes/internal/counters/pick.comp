#version 460
// Finds the instance in each of some pixels: of the triangles that cover it, the one that best explains its depth.
#include "bounds.glsl"
#include "clusters.glsl"
#include "placement.glsl"

layout(local_size_x = CHUNK_CLUSTERS) in;

uniform sampler2D sceneDepth;
readonly buffer ListedChunks { uvec3 dispatch; uint chunkCount; };
readonly buffer ListedClusters { ListedCluster listed[]; };
buffer PickedPoints { PickedPoint points[]; };

layout(push_constant) uniform Constants { uint count; };

// How far a triangle is from being the surface: 0 is not at all.
float misfit(mat3x4 corners, ivec2 pixel, float depth) {
    Barycentrics b = barycentrics(corners, vec2(pixel) + 0.5, frame.sceneSize);
    vec4 hit = corners * b.at;
    float pixelsOutside = largest(-b.at / max(abs(b.dx) + abs(b.dy), 1e-20));
    return hit.w > 0.0 && pixelsOutside < 0.1 ? abs(hit.z / hit.w / depth - 1.0) + 1e-4 * max(pixelsOutside, 0.0) : 1.0;
}

void main() {
    uint chunk = gl_WorkGroupID.y * CHUNK_ROW + gl_WorkGroupID.x;
    ListedCluster own = listed[min(chunk, chunkCount - 1u) * CHUNK_CLUSTERS + gl_LocalInvocationIndex];
    if (chunk >= chunkCount || (own.group & LISTED_DRAWN) == 0u) return;
    ClusterGroup group = groups.at[groupOf(own)];
    mat3x4 toWorld = instances.at[group.instance].toWorld;
    Cluster c = clusters.at[own.cluster];
    if (submeshes.at[group.submesh].toPrevious != 0u) c.center = submeshes.at[group.submesh].center, c.extent = submeshes.at[group.submesh].extent;
    Footprint f = footprintOf(clipBox(frame.worldToClip, toWorld, c.center, c.extent, swayReach(group.submesh)), frame.sceneSize);
    for (uint point = 0u; point < count; point++) {
        ivec2 pixel = points[point].pixel;
        float depth = fetchDepth(sceneDepth, pixel), best = 1.0;
        if (!inScene(pixel) || depth == 0.0 || vec2(pixel) + 0.5 != clamp(vec2(pixel) + 0.5, f.low, f.high)) continue;
        for (uint i = 0u; i < c.triangles; i++) best = min(best, misfit(clipCorners(frame.worldToClip, cornersOf(group, verticesOf(group, c.firstIndex + 3u * i))), pixel, depth));
        if (!(best < 1.0)) continue;
        atomicMax(points[point].best, uint(-40.0 * log2(max(best, 1e-7))) << GROUP_BITS | group.instance);
        points[point].distance = viewDistance(depth);
    }
}
