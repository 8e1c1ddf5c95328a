#version 460
// An instance is a run. It takes no index buffer, so that a vertex knows which triangle, line or point it is of.
#define VARYING out
#include "placement.glsl"
#include "runs.glsl"
#include "strokes.glsl"
#include "collect_varyings.glsl"

out float gl_ClipDistance[1];

// The two triangles of a line or a point: which end, and which side.
const ivec2 QUAD[6] = {ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(0, 1), ivec2(1, 0), ivec2(1, 1)};

struct Corner {
    vec4 uv, color, clip;
    float clipDistance;
};

Corner cornerAt(ClusterGroup group, uint index) {
    uint vertex = fetchIndex(group.submesh, index);
    Vertex v = fetchVertex(instances.at[group.instance].toWorld, group.submesh, vertex);
    vec4 world = vec4(worldPositionOf(group, vertex), 1.0);
    return Corner(v.uv, v.color, frame.worldToClip * world, dot(frame.clip, world));
}

// A line is cut at the near plane before it is widened, since its sides would cross behind the camera.
Corner cutAtNearPlane(Corner end, Corner other) {
    float outside = end.clip.z - end.clip.w, inside = other.clip.w - other.clip.z;
    float t = outside > 0.0 && inside > 0.0 ? outside / (outside + inside) : 0.0;
    return Corner(mix(end.uv, other.uv, t), mix(end.color, other.color, t), mix(end.clip, other.clip, t), mix(end.clipDistance, other.clipDistance, t));
}

void main() {
    Run run = runs[gl_InstanceIndex];
    ClusterGroup group = groups.at[run.group];
    bool isStroke = draw.corners < 3u;
    uint vertices = isStroke ? 6u : 3u, nth = gl_VertexIndex / vertices, corner = gl_VertexIndex % vertices;
    uint first = run.firstIndex + min(nth, run.count - 1u) * draw.corners;
    Corner c = cornerAt(group, first + (isStroke ? 0u : corner));
    coverage = 1.0;
    if (isStroke) {
        Corner from = c, to = cornerAt(group, first + draw.corners - 1u);
        Stroke s = strokeOf(draw.corners, from.clip, to.clip);
        c = QUAD[corner].x == 0 ? cutAtNearPlane(from, to) : cutAtNearPlane(to, from);
        c.clip.xy += mat2(s.along, s.across) * vec2(2 * QUAD[corner] - 1) * c.clip.w, coverage = s.coverage;
    }
    uv = c.uv, color = c.color, hidden = run.hidden;
    primitive = uvec3(run.group, first, submeshes.at[group.submesh].material);
    gl_ClipDistance[0] = c.clipDistance;
    gl_Position = nth < run.count && isNeeded(draw.step) ? c.clip : vec4(0.0, 0.0, -1.0, 1.0);
}
