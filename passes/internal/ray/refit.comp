#version 460
// Fits the boxes of a tree to what is in them, from the leaves up. A work group takes a tree.
#extension GL_EXT_buffer_reference_uvec2 : require
#include "clusters.glsl"
#include "nodes.glsl"

layout(local_size_x = 256) in;

layout(buffer_reference, buffer_reference_align = 16) coherent buffer Triangles { RayTriangle at[]; };

readonly buffer Refits { Refit refits[]; };

layout(push_constant) uniform Constants { uint firstJob; };

// Returns the least corner and the greatest.
mat2x3 boundsOf(int child, Nodes nodes, Triangles triangles) {
    if (child > 0) return boundsOfNode(nodes, child);
    vec3 low = vec3(FAR), high = vec3(-FAR);
    for (int i = 0; i <= (~child & 3); i++) {
        int t = (~child >> LEAF_COUNT_BITS) + i;
        vec3 a = triangles.at[t].a, b = triangles.at[t].b, c = triangles.at[t].c;
        low = min(min(low, a), min(b, c)), high = max(max(high, a), max(b, c));
    }
    return mat2x3(low, high);
}

void main() {
    uint job = firstJob + gl_WorkGroupID.y, thread = gl_LocalInvocationIndex;
    Nodes nodes = Nodes(refits[job].nodes);
    Triangles triangles = Triangles(refits[job].triangles);
    for (uint i = thread; i < refits[job].triangleCount; i += gl_WorkGroupSize.x) {
        uint submesh = triangles.at[i].submesh;
        uvec3 vertices = verticesOf(ClusterGroup(0u, submesh, 0u, 0u), triangles.at[i].firstIndex);
        vec3 a = fetchPosition(submesh, vertices.x).xyz, b = fetchPosition(submesh, vertices.y).xyz, c = fetchPosition(submesh, vertices.z).xyz;
        // Vulkan takes a triangle with a NaN to be absent, and forbids a refit to change that.
        if (any(greaterThan(floatBitsToUint(abs(a) + abs(b) + abs(c)), uvec3(floatBitsToUint(FAR))))) a = b = c = vec3(0.0);
        triangles.at[i].a = a, triangles.at[i].b = b, triangles.at[i].c = c;
    }
    for (uint depth = refits[job].depths; depth > 0u; depth--) {
        memoryBarrierBuffer();
        barrier();
        for (uint i = refits[job].firstNodes[depth - 1u] + thread; i < refits[job].firstNodes[depth]; i += gl_WorkGroupSize.x) {
            for (int slot = 0; slot < 4; slot++) {
                int child = nodes.at[i].children[slot];
                if (child > 0 || child < 0 && refits[job].triangleCount > 0u) setBox(nodes, i, slot, boundsOf(child, nodes, triangles));
            }
        }
    }
}
