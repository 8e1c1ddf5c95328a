// The scene's geometry. Every shader fetches its own vertices.
#ifndef MESH_GLSL
#define MESH_GLSL
#include "frame.glsl"
#include "scene.glsl"

vec4 fetchPosition(uint vertex) {
    return vec4(positions.at[3 * vertex], positions.at[3 * vertex + 1], positions.at[3 * vertex + 2], 1.0);
}

vec4 colorOf(Attributes a) { return vec4(unpackUnorm2x16(a.color.x), unpackUnorm2x16(a.color.y)); }

float largestScale(mat3x4 m) { return sqrt(largest(m[0].xyz * m[0].xyz + m[1].xyz * m[1].xyz + m[2].xyz * m[2].xyz)); }

// The mean length of a mesh's unit, by which a volume's thickness scales.
float metresPerUnit(mat3x4 m) { return dot(sqrt(m[0].xyz * m[0].xyz + m[1].xyz * m[1].xyz + m[2].xyz * m[2].xyz), vec3(1.0 / 3.0)); }

// No vertex sways by more, in the world.
float swayReach(uint submesh) { return 1.25 * submeshes.at[submesh].sway.bend + submeshes.at[submesh].sway.flutter; }

// What is interpolated across a triangle. Its vectors are in the world's space.
struct Vertex {
    vec4 uv, color;
    vec3 position, normal;
    vec4 tangent;
};

Vertex fetchVertex(mat3x4 toWorld, uint vertex) {
    mat3 m = transpose(mat3(toWorld));
    Attributes a = attributes.at[vertex];
    return Vertex(
        vec4(a.uv[0], a.uv[1]), colorOf(a), fetchPosition(vertex) * toWorld,
        direction(normalMatrix(m) * decodeOctahedral(unpackSnorm2x16(a.normal))),
        vec4(direction(m * decodeOctahedral(unpackSnorm2x16(a.tangent))), ((a.tangent & 1u) != 0u) != (determinant(m) < 0.0) ? -1.0 : 1.0));
}

#endif
