#version 460
// An instance is a run. It takes no index buffer, so that a vertex knows which triangle it is of.
#define VARYING out
#include "placement.glsl"
#include "runs.glsl"
#include "collect_varyings.glsl"

out float gl_ClipDistance[1];

void main() {
    Run run = runs[gl_InstanceIndex];
    ClusterGroup group = groups.at[run.group];
    uint index = run.firstIndex + min(gl_VertexIndex, run.count * draw.corners - 1u);
    uint vertex = fetchIndex(group.submesh, index);
    Vertex v = fetchVertex(instances.at[group.instance].toWorld, group.submesh, vertex);
    uv = v.uv, color = v.color, hidden = run.hidden;
    primitive = uvec3(run.group, index - gl_VertexIndex % draw.corners, submeshes.at[group.submesh].material);
    vec4 world = vec4(worldPositionOf(group, vertex), 1.0);
    gl_ClipDistance[0] = dot(frame.clip, world);
    gl_Position = gl_VertexIndex < run.count * draw.corners && isNeeded(draw.step) ? frame.worldToClip * world : vec4(0.0, 0.0, -1.0, 1.0);
    gl_PointSize = max(float(frame.sceneSize.y) / 270.0, 2.0);
}
