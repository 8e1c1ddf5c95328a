#version 460
// Fits the tree of a deformed instance to its vertices, from the leaves up. A work group takes a tree.
#extension GL_EXT_buffer_reference_uvec2 : require
#include "clusters.glsl"

layout(local_size_x = 256) in;

layout(buffer_reference, buffer_reference_align = 16) coherent buffer Nodes { TreeNode at[]; };
layout(buffer_reference, buffer_reference_align = 16) coherent buffer Triangles { RayTriangle at[]; };

readonly buffer Refits { Refit refits[]; };
buffer RayInstances { RayInstance rayInstances[]; };

const float FAR = 3e38;

// Returns the least corner and the greatest.
mat2x3 boundsOf(int child, Nodes nodes, Triangles triangles) {
    vec3 low = vec3(FAR), high = vec3(-FAR);
    for (int i = 0; i < 4; i++) {
        if (child > 0) {
            for (int axis = 0; axis < 3; axis++) {
                low[axis] = min(low[axis], nodes.at[child].sides[2 * axis][i]), high[axis] = max(high[axis], nodes.at[child].sides[2 * axis + 1][i]);
            }
        } else if (child < 0 && i <= (~child & 3)) {
            int t = (~child >> LEAF_COUNT_BITS) + i;
            vec3 a = triangles.at[t].a, b = triangles.at[t].b, c = triangles.at[t].c;
            low = min(min(low, a), min(b, c)), high = max(max(high, a), max(b, c));
        }
    }
    return mat2x3(low, high + max(2e-7 * abs(high), 1e-15)); // As package bvh has it.
}

void main() {
    uint job = gl_WorkGroupID.y, thread = gl_LocalInvocationIndex;
    Nodes nodes = Nodes(rayInstances[refits[job].rayInstance].nodes);
    Triangles triangles = Triangles(rayInstances[refits[job].rayInstance].triangles);
    for (uint i = thread; i < refits[job].triangles; i += gl_WorkGroupSize.x) {
        uvec3 vertices = verticesOf(ClusterGroup(0u, triangles.at[i].submesh, 0u, 0u), triangles.at[i].firstIndex);
        triangles.at[i].a = fetchPosition(vertices.x).xyz, triangles.at[i].b = fetchPosition(vertices.y).xyz, triangles.at[i].c = fetchPosition(vertices.z).xyz;
    }
    for (uint depth = refits[job].depths; depth > 0u; depth--) {
        memoryBarrierBuffer();
        barrier();
        for (uint i = refits[job].firstNodes[depth - 1u] + thread; i < refits[job].firstNodes[depth]; i += gl_WorkGroupSize.x) {
            mat4x3 low, high;
            for (int slot = 0; slot < 4; slot++) {
                mat2x3 bounds = boundsOf(nodes.at[i].children[slot], nodes, triangles);
                low[slot] = bounds[0], high[slot] = bounds[1];
            }
            for (int axis = 0; axis < 3; axis++) nodes.at[i].sides[2 * axis] = transpose(low)[axis], nodes.at[i].sides[2 * axis + 1] = transpose(high)[axis];
        }
    }
}
