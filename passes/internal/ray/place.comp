#version 460
// Brings leaves of the tree of instances to where their instances are.
#extension GL_EXT_buffer_reference_uvec2 : require
#include "mesh.glsl"
#include "nodes.glsl"

layout(local_size_x = 64) in;

layout(constant_id = 0) const bool FOR_QUERIES = false;

layout(buffer_reference, buffer_reference_align = 16) writeonly buffer StructureInstances { StructureInstance at[]; };

buffer RayInstances { RayInstance rayInstances[]; };

layout(push_constant) uniform Constants { LeafRange leaves; };

// Gives a little depth to a transform that flattens one axis, so that it has an inverse.
mat3 withVolume(mat3 m) {
    for (int axis = 0; axis < 3; axis++) {
        vec3 u = m[(axis + 1) % 3], v = m[(axis + 2) % 3];
        if (m[axis] == vec3(0.0)) m[axis] = direction(cross(u, v)) * 1e-7 * min(length(u), length(v));
    }
    return m;
}

void main() {
    uint leaf = leaves.first + gl_GlobalInvocationID.x;
    if (leaf >= leaves.end || rayInstances[leaf].instance == 0u) return;
    mat4x3 toWorld = transpose(instances.at[rayInstances[leaf].instance].toWorld);
    mat3 axes = withVolume(mat3(toWorld)), undone = inverse(axes);
    rayInstances[leaf].fromWorld = transpose(mat4x3(undone[0], undone[1], undone[2], -(undone * toWorld[3])));
    vec3 sizes = abs(undone[0]) + abs(undone[1]) + abs(undone[2]) + abs(undone * toWorld[3]);
    bool singular = any(greaterThan(floatBitsToUint(abs(sizes)), uvec3(floatBitsToUint(1e25)))); // NaN's bits are greater too.
    rayInstances[leaf].flags = rayInstances[leaf].flags & ~RAY_SINGULAR | (singular ? RAY_SINGULAR : 0u);
    if (leaf < leaves.firstLoose) return;

    uint place = leaf - leaves.firstLoose;
    if (FOR_QUERIES) {
        uint mask = singular ? MASK_OF_NOTHING : (rayInstances[leaf].flags & RAY_SKY_DOME) != 0u ? MASK_OF_DOME : MASK_OF_MESH;
        if (singular) axes = mat3(1e-6), toWorld[3] = mix(vec3(0.0), toWorld[3], lessThan(floatBitsToUint(abs(toWorld[3])), uvec3(floatBitsToUint(1e9))));
        mat3x4 rows = transpose(mat4x3(axes[0], axes[1], axes[2], toWorld[3]));
        StructureInstances(leaves.nodes).at[place] = StructureInstance(rows, leaf | mask << MASK_SHIFT, 0u, rayInstances[leaf].nodes);
        return;
    }

    mat2x3 own = boundsOfNode(Nodes(rayInstances[leaf].nodes), 0), box = mat2x3(vec3(FAR), vec3(-FAR));
    vec3 center = toWorld * vec4(0.5 * (own[0] + own[1]), 1.0), extent = mat3(abs(axes[0]), abs(axes[1]), abs(axes[2])) * (0.5 * own[1] - 0.5 * own[0]);
    extent += 1e-6 * largest(abs(center) + extent);
    if (own[0].x <= own[1].x && !singular && dot(extent, vec3(1.0)) < FAR) box = mat2x3(center - extent, center + extent);
    setBox(Nodes(leaves.nodes), leaves.firstParent + place / 4u, int(place % 4u), box);
}
