// From a translucent fragment back to its surface.
#include "material.glsl"
#include "clusters.glsl"
#include "placement.glsl"
#include "interpolate.glsl"
#include "layers.glsl"
#include "strokes.glsl"

// A line repeats its last vertex, and a point has one three times.
uvec3 verticesOf(ClusterGroup group, uint firstIndex, uint corners) {
    uint last = firstIndex + corners - 1u;
    return uvec3(fetchIndex(group.submesh, firstIndex), fetchIndex(group.submesh, min(firstIndex + 1u, last)), fetchIndex(group.submesh, last));
}

// Whether the eye looks at it and not through it: a solid of glass, or a blend where that is opaque.
bool isSolid(Fragment f, uint m) { return f.corners == 3u && f.alpha == 1.0 && (materials.at[m].transmission == 0.0 || materials.at[m].thickness > 0.0); }

// Those of the point on a line that is nearest to a point of the image.
Barycentrics alongLine(mat3x4 corners, vec2 point) {
    vec2 size = vec2(frame.sceneSize), ndc = 2.0 * point / size - 1.0;
    vec2 from = (corners[0].xy - ndc * corners[0].w) * size, along = (corners[1].xy - ndc * corners[1].w) * size - from;
    float t = saturate(-dot(from, along) / max(dot(along, along), 1e-30));
    return Barycentrics(vec3(1.0 - t, t, 0.0), vec3(0.0), vec3(0.0), true);
}

struct FragmentSurface {
    ClusterGroup group;
    uint material;
    uvec3 vertices;
    vec3 weights;
    Interpolants v;
    float coverage; // A stroke's, or 1.
};

FragmentSurface surfaceOf(Fragment f, vec2 point) {
    ClusterGroup group = groups.at[f.group];
    uvec3 vertices = verticesOf(group, f.firstIndex, f.corners);
    mat3 inWorld = cornersOf(group, vertices);
    mat3x4 toWorld = instances.at[group.instance].toWorld, corners = clipCorners(frame.worldToClip, inWorld);
    Barycentrics weights = f.corners == 3u ? barycentrics(corners, point, frame.sceneSize) : alongLine(corners, point);
    Interpolants v = interpolate(toWorld, group.submesh, vertices, weights, frame.textureScale, !PLAIN || hasMap(submeshes.at[group.submesh].material, MAP_NORMAL));
    v.position = inWorld * weights.at, v.instance = group.instance;
    uint flags = batches.at[group.batch].flags;
    v.front = f.corners < 3u || (flags & BATCH_DOUBLE_SIDED) == 0u || weights.counterClockwise != ((flags & BATCH_MIRRORED) != 0u);
    float coverage = f.corners == 3u ? 1.0 : strokeOf(f.corners, corners[0], corners[1]).coverage;
    return FragmentSurface(group, submeshes.at[group.submesh].material, vertices, weights.at, v, coverage);
}

uint modelOf(FragmentSurface at) {
    if (PLAIN) return MODEL_DEFAULT;
    return (batches.at[at.group.batch].flags & BATCH_UNLIT) != 0u ? MODEL_UNLIT : materials.at[at.material].model;
}

vec2 motionOf(Fragment f, ivec2 pixel) {
    if (!isMoving(groups.at[f.group])) return cameraMotion(pixel, f.depth);
    vec2 point = vec2(pixel) + 0.5;
    FragmentSurface at = surfaceOf(f, point);
    return motionFrom(point, previousClipOf(at.group, at.vertices) * at.weights);
}
