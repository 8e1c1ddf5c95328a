// The meshes' triangles, and the clusters that hold them.
#ifndef CLUSTERS_GLSL
#define CLUSTERS_GLSL
#include "mesh.glsl"

// The visibility buffer has a cluster group and a first index for each pixel, or this where there is no triangle.
const uint NO_GROUP = ~0u;

uint groupOf(ListedCluster c) { return c.group % (1u << GROUP_BITS); }

// An unlit surface's back hides nothing from the sun, since a sky dome is one.
bool showsBackFaces(uint viewFlags, uint batchFlags) {
    return (batchFlags & BATCH_DOUBLE_SIDED) != 0u || (viewFlags & CULL_TWO_SIDED) != 0u && (batchFlags & BATCH_UNLIT) == 0u;
}

uvec3 verticesOf(ClusterGroup group, uint firstIndex) {
    return uvec3(fetchIndex(group.submesh, firstIndex), fetchIndex(group.submesh, firstIndex + 1u), fetchIndex(group.submesh, firstIndex + 2u));
}

// How much each corner counts at a point, with perspective, and how that changes from pixel to pixel.
struct Barycentrics {
    vec3 at, dx, dy;
    bool counterClockwise;
};

// The barycentrics of a point before they are divided by their sum, and their two derivatives. It works on the corners'
// offsets from the ray through the point, which keeps a small triangle precise, and needs no corner to be in front of the eye.
mat3 areasAround(mat3x4 corners, vec2 point, ivec2 size) {
    mat4x3 c = transpose(corners);
    vec2 pixel = 2.0 / vec2(size), ndc = point * pixel - 1.0;
    vec3 x = c[0] - ndc.x * c[3], y = c[1] - ndc.y * c[3];
    return mat3(cross(x, y), cross(y, c[3]) * pixel.x, cross(c[3], x) * pixel.y);
}

Barycentrics barycentrics(mat3x4 corners, vec2 point, ivec2 size) {
    mat3 around = areasAround(corners, point, size);
    vec3 areas = around[0], dx = around[1], dy = around[2];
    float sum = dot(areas, vec3(1.0)), scale = 1.0 / sum;
    if (abs(sum) < 1e-30) return Barycentrics(vec3(1.0 / 3.0), vec3(0.0), vec3(0.0), true);
    vec3 at = areas * scale;
    return Barycentrics(at, (dx - at * dot(dx, vec3(1.0))) * scale, (dy - at * dot(dy, vec3(1.0))) * scale, sum < 0.0);
}

#endif
