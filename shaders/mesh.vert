#version 460
#define VARYING out
#include "mesh.glsl"
#include "place.glsl"
#include "varyings.glsl"

layout(constant_id = 1) const bool MOVING = false; // Set if any instance may be.
layout(constant_id = 4) const bool CASTS = false;  // Set for a shadow map, which ignores the camera's clip plane.

out float gl_ClipDistance[1];

void main() {
    ClusterGroup group = groups.at[gl_InstanceIndex];
    float kept = dot(frame.clip, placeVertex(draw.worldToClip));
    gl_ClipDistance[0] = CASTS ? 1.0 : kept;
    // Only points use it, but RADV crashes on a write that a specialisation constant removes.
    gl_PointSize = max(float(frame.sceneSize.y) / 270.0, 2.0);
    previousClip = MOVING ? previousClipOf(group, uvec3(gl_VertexIndex))[0] : vec4(0.0);
    traits = MOVING && isMoving(group) ? IS_MOVING : 0u;
    if ((instances.at[group.instance].flags & INSTANCE_CONTACT_SHADOW) != 0u) traits |= CASTS_CONTACT_SHADOW;
    traits |= submeshes.at[group.submesh].material << MATERIAL_SHIFT;
    instance = group.instance;

    Vertex v = fetchVertex(instances.at[group.instance].toWorld, group.submesh, gl_VertexIndex);
    uv = v.uv, color = v.color, normal = v.normal, tangent = v.tangent;
    worldPosition = vec4(worldPositionOf(group, gl_VertexIndex), metresPerUnit(instances.at[group.instance].toWorld));
}
