#version 460
// For a cut-out. A custom material's alpha may depend on all of a vertex.
#define VARYING out
#include "place.glsl"
#include "drawn.glsl"
#include "varyings.glsl"

layout(constant_id = 4) const bool CASTS = false; // Set for a shadow map, which ignores the camera's clip plane.

layout(push_constant) uniform DrawBlock { Draw draw; };

out float gl_ClipDistance[1];

void main() {
    drawn = CASTS ? uvec2(gl_InstanceIndex, 0u) : drawnForCamera();
    ClusterGroup group = groups.at[drawn.x];
    vec4 world = placeVertex(group, draw.worldToClip);
    gl_ClipDistance[0] = CASTS ? 1.0 : dot(frame.clip, world);
    material = submeshes.at[group.submesh].material, instance = group.instance;

    Vertex v = fetchVertex(instances.at[group.instance].toWorld, group.submesh, gl_VertexIndex);
    uv = v.uv, color = v.color, worldPosition = world.xyz, normal = v.normal, tangent = v.tangent;
}
