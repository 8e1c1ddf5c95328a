// Where an instance's vertices are drawn, and where they were. Rays meet those that sway here at rest.
#ifndef PLACEMENT_GLSL
#define PLACEMENT_GLSL
#include "mesh.glsl"

layout(constant_id = SWAY_CONSTANT) const bool SWAYS = false;

bool sways(ClusterGroup group) { return SWAYS && submeshes.at[group.submesh].sway.height != 0.0; }

// The wind's level of detail. Where the difference would not show, a submesh does not flutter, and all of it bends as its middle does.
struct Swaying {
    bool asOne;
    vec2 bend;
};

Swaying swayingOf(ClusterGroup group, mat3x4 toWorld, Wind w) {
    const float GUST_SIZE = 8.0; // In metres. Points that are further apart may bend quite differently.
    if (!sways(group)) return Swaying(false, vec2(0.0));
    Sway sway = submeshes.at[group.submesh].sway;
    vec3 middle = vec4(submeshes.at[group.submesh].center, 1.0) * toWorld;
    float radius = largest(submeshes.at[group.submesh].extent) * largestScale(toWorld);
    float away = orthographic() ? 1.0 : distance(middle, frame.viewToWorld[3].xyz) - radius;
    float error = mostLean(w) * (sway.flutter + sway.bend * min(radius / GUST_SIZE, 1.0));
    if (!(error <= frame.detailError * max(away, 0.0))) return Swaying(false, vec2(0.0));
    return Swaying(true, bendOf(w, sway, leanIn(windAt(w, middle)), shakingAt(w, middle)));
}

Swaying swayingOf(ClusterGroup group) { return swayingOf(group, instances.at[group.instance].toWorld, wind); }

// Each step is spelt out, so that a vertex lands on the same bits in every triangle that shares it.
vec3 placed(ClusterGroup group, mat3x4 toWorld, uint vertex) {
    vec4 p = fetchPosition(group.submesh, vertex);
    mat4x3 m = transpose(toWorld);
    precise vec3 world = fma(m[0], p.xxx, fma(m[1], p.yyy, fma(m[2], p.zzz, m[3])));
    return world;
}

mat3 cornersOf(ClusterGroup group, mat3x4 toWorld, Wind w, Swaying swaying, uvec3 vertices) {
    mat3 p = mat3(placed(group, toWorld, vertices.x), placed(group, toWorld, vertices.y), placed(group, toWorld, vertices.z));
    if (!sways(group)) return p;
    Sway sway = submeshes.at[group.submesh].sway;
    float ground = toWorld[1].w;
    if (swaying.asOne) return p + mat3(bentBy(swaying.bend, sway, p[0].y - ground), bentBy(swaying.bend, sway, p[1].y - ground), bentBy(swaying.bend, sway, p[2].y - ground));
    return p + mat3(
        displacement(w, sway, ground, p[0], fetchAttributes(group.submesh, vertices.x).uv.y),
        displacement(w, sway, ground, p[1], fetchAttributes(group.submesh, vertices.y).uv.y),
        displacement(w, sway, ground, p[2], fetchAttributes(group.submesh, vertices.z).uv.y));
}

mat3 cornersOf(ClusterGroup group, Swaying swaying, uvec3 vertices) { return cornersOf(group, instances.at[group.instance].toWorld, wind, swaying, vertices); }
mat3 cornersOf(ClusterGroup group, uvec3 vertices) { return cornersOf(group, swayingOf(group), vertices); }
vec3 worldPositionOf(ClusterGroup group, uint vertex) { return cornersOf(group, uvec3(vertex))[0]; }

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

mat3x4 previousClipOf(ClusterGroup group, uvec3 vertices) {
    if (submeshes.at[group.submesh].posed == frame.tick) vertices += submeshes.at[group.submesh].toPrevious;
    bool moved = instances.at[group.instance].moved == frame.tick;
    mat3x4 toWorld = moved ? instances.at[group.instance].previousToWorld : instances.at[group.instance].toWorld;
    mat3 p = cornersOf(group, toWorld, lastWind, swayingOf(group, toWorld, lastWind), vertices);
    return frame.worldToPreviousClip * mat3x4(vec4(p[0], 1.0), vec4(p[1], 1.0), vec4(p[2], 1.0));
}

#endif
