// Where an instance's vertices are drawn, and where they were. Rays meet those that sway here at rest.
#ifndef PLACEMENT_GLSL
#define PLACEMENT_GLSL
#include "mesh.glsl"
#define LEES lees.at
#include "wind.glsl"

layout(constant_id = SWAY_CONSTANT) const bool SWAYS = false;

bool sways(ClusterGroup group) { return SWAYS && submeshes.at[group.submesh].sway.height != 0.0; }

// Each step is spelt out, so that a vertex lands on the same bits in every triangle that shares it.
vec3 placed(ClusterGroup group, mat3x4 toWorld, Wind w, uint vertex) {
    vec4 p = fetchPosition(group.submesh, vertex);
    mat4x3 m = transpose(toWorld);
    precise vec3 world = fma(m[0], p.xxx, fma(m[1], p.yyy, fma(m[2], p.zzz, m[3])));
    if (sways(group)) world += displacement(w, submeshes.at[group.submesh].sway, m[3].y, world, fetchAttributes(group.submesh, vertex).uv.y);
    return world;
}

vec3 worldPositionOf(ClusterGroup group, uint vertex) { return placed(group, instances.at[group.instance].toWorld, wind, vertex); }

mat3 cornersOf(ClusterGroup group, uvec3 vertices) {
    return mat3(worldPositionOf(group, vertices.x), worldPositionOf(group, vertices.y), worldPositionOf(group, vertices.z));
}

vec4 clipPosition(mat4 worldToClip, vec3 world) {
    precise vec4 clip = fma(worldToClip[0], world.xxxx, fma(worldToClip[1], world.yyyy, fma(worldToClip[2], world.zzzz, worldToClip[3])));
    return clip;
}

mat3x4 clipCorners(mat4 worldToClip, mat3 corners) {
    return mat3x4(clipPosition(worldToClip, corners[0]), clipPosition(worldToClip, corners[1]), clipPosition(worldToClip, corners[2]));
}

bool isMoving(ClusterGroup group) {
    return instances.at[group.instance].moved == frame.tick || submeshes.at[group.submesh].posed == frame.tick || sways(group);
}

vec4 previousClipOf(ClusterGroup group, uint vertex) {
    if (submeshes.at[group.submesh].posed == frame.tick) vertex += submeshes.at[group.submesh].toPrevious;
    bool moved = instances.at[group.instance].moved == frame.tick;
    mat3x4 toWorld = moved ? instances.at[group.instance].previousToWorld : instances.at[group.instance].toWorld;
    return frame.worldToPreviousClip * vec4(placed(group, toWorld, lastWind, vertex), 1.0);
}

#endif
