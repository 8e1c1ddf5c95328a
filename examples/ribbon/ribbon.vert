#version 460
// Joins the points of a path with quads that face the camera.
#include "keel/frame.glsl"

layout(binding = 1) readonly buffer Path { vec4 points[]; }; // Each is a place, and half the width there.

layout(location = 0) out float across;

const ivec2 CORNERS[] = {{0, -1}, {1, -1}, {1, 1}, {0, -1}, {1, 1}, {0, 1}};

void main() {
    ivec2 corner = CORNERS[gl_VertexIndex % 6];
    int i = gl_VertexIndex / 6 + corner.x;
    vec3 along = points[min(i + 1, points.length() - 1)].xyz - points[max(i - 1, 0)].xyz;
    vec3 aside = normalize(cross(along, keel.viewToWorld[3].xyz - points[i].xyz));
    across = corner.y;
    gl_Position = keel.viewToClip * keel.worldToView * vec4(points[i].xyz + aside * across * points[i].w, 1.0);
}
