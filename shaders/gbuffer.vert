#version 460
#include "frame.glsl"
#include "mesh.glsl"

layout(constant_id = 1) const bool MOVING = false;

layout(location = 0) out vec4 uv;
layout(location = 1) out vec4 color;
layout(location = 2) out vec3 normal;
layout(location = 3) out vec4 tangent;
layout(location = 4) out vec4 previousClip;

void main() {
    uint instance = drawOrder[gl_InstanceIndex];
    mat3x4 toWorld = instances[instance].toWorld;
    vec4 position = fetchPosition(gl_VertexIndex);
    gl_Position = draw.worldToClip * vec4(position * toWorld, 1.0);
    previousClip = MOVING ? frame.worldToPreviousClip * vec4(position * instances[instance].previousToWorld, 1.0) : vec4(0.0);

    // Cofactors carry normals through any scale, but a mirror turns them inside out.
    mat3 m = transpose(mat3(toWorld));
    m /= largest(abs(m[0]) + abs(m[1]) + abs(m[2]));
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    float mirror = dot(m[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;

    Attributes a = attributes[gl_VertexIndex];
    uv = vec4(a.uv[0], a.uv[1]);
    color = unpackColor(a.color);
    normal = mirror * direction(cofactors * decodeOctahedral(unpackSnorm2x16(a.normal)));
    tangent = vec4(direction(m * decodeOctahedral(unpackSnorm2x16(a.tangent))), (a.tangent & 1u) != 0u ? -mirror : mirror);
}
