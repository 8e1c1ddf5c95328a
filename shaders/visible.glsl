// A shader that runs over one batch's pixels of the visibility buffer, in the tiles where it is seen.
// It follows material.glsl.
#include "clusters.glsl"
#include "placement.glsl"
#include "interpolate.glsl"

layout(local_size_x = TILE_SIZE / 2, local_size_y = TILE_SIZE / 2) in;

layout(binding = 33) uniform usampler2D triangles;
layout(binding = 34) readonly buffer BatchRanges { uint listed; BatchTiles ranges[]; };
layout(binding = 35) readonly buffer BatchTileList { uint list[]; };

layout(push_constant) uniform DrawBlock { Draw draw; };

// The shader defines what to do with each.
void resolve(ivec2 pixel, ClusterGroup group, uvec3 vertices, Barycentrics weights, Interpolants v);

void visit(ivec2 pixel, ClusterGroup group, uint firstIndex) {
    uvec3 vertices = verticesOf(group, firstIndex);
    mat3x4 toWorld = instances.at[group.instance].toWorld;
    mat3 corners = cornersOf(group, vertices);
    Barycentrics weights = barycentrics(clipCorners(frame.worldToClip, corners), vec2(pixel) + 0.5, frame.sceneSize);
    Interpolants v = interpolate(toWorld, group.submesh, vertices, weights, frame.textureScale, true);
    v.position = corners * weights.at, v.instance = group.instance;
    v.front = (draw.flags & BATCH_DOUBLE_SIDED) == 0u || weights.counterClockwise != ((draw.flags & BATCH_MIRRORED) != 0u);
    resolve(pixel, group, vertices, weights, v);
}

void main() {
    ivec2 inTile = ivec2(gl_WorkGroupID.x & 1u, gl_WorkGroupID.x >> 1) * (TILE_SIZE / 2) + ivec2(gl_LocalInvocationID.xy);
    for (uint i = gl_WorkGroupID.y; i < ranges[draw.batch].tiles; i += gl_NumWorkGroups.y) {
        uint tile = list[ranges[draw.batch].first + i];
        ivec2 pixel = ivec2(tile & 0xffffu, tile >> 16) * TILE_SIZE + inTile;
        uvec2 triangle = texelFetch(triangles, min(pixel, frame.sceneSize - 1), 0).xy;
        bool covered = inScene(pixel) && triangle.x != NO_GROUP;
        ClusterGroup group = groups.at[covered ? triangle.x : 0u];
        if (covered && group.batch == draw.batch) visit(pixel, group, triangle.y);
    }
}
