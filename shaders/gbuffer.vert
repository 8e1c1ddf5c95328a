#version 460
#include "frame.glsl"
#include "mesh.glsl"

layout(constant_id = 1) const bool MOVING = false;
layout(constant_id = 4) const bool POINTS = false;

layout(location = 0) out vec4 uv;
layout(location = 1) out vec4 color;
layout(location = 2) out vec3 normal;
layout(location = 3) out vec4 tangent;
layout(location = 4) out vec4 previousClip;
layout(location = 5) out float scale; // From the mesh's units to metres.

void main() {
    uint instance = drawOrder[gl_InstanceIndex];
    placeVertex();
    if (POINTS) gl_PointSize = max(float(frame.sceneSize.y) / 270.0, 2.0);
    previousClip = vec4(0.0);
    if (MOVING) previousClip = frame.worldToPreviousClip * vec4(fetchPosition(gl_VertexIndex + draw.toPrevious) * instances[instance].previousToWorld, 1.0);

    mat3 m = transpose(mat3(instances[instance].toWorld));
    Attributes a = attributes[gl_VertexIndex];
    uv = vec4(a.uv[0], a.uv[1]);
    color = unpackColor(a.color);
    normal = direction(normalMatrix(m) * decodeOctahedral(unpackSnorm2x16(a.normal)));
    tangent = vec4(direction(m * decodeOctahedral(unpackSnorm2x16(a.tangent))), ((a.tangent & 1u) != 0u) != (determinant(m) < 0.0) ? -1.0 : 1.0);
    scale = (length(m[0]) + length(m[1]) + length(m[2])) / 3.0;
}
