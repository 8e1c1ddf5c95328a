// The scene's geometry. Every shader fetches its own vertices.
#ifndef MESH_GLSL
#define MESH_GLSL
#include "frame.glsl"
#include "scene.glsl"
#define POSITION_WORDS positions.at
#define ATTRIBUTE_WORDS attributes.at
#include "vertices.glsl"
#define LEES lees.at
#include "wind.glsl"

// Returns the vertex that one of a submesh's indices names. Each submesh counts its vertices from 0.
uint fetchIndex(uint submesh, uint index) {
    uint halved = uint((submeshes.at[submesh].vertices.format & VERTEX_SHORT_INDICES) != 0u);
    return indices.at[index >> halved] >> 16u * (index & halved) & ~0u >> 16u * halved;
}

vec4 fetchPosition(uint submesh, uint vertex) { return vec4(unpackPosition(submeshes.at[submesh].vertices, vertex), 1.0); }

Attributes fetchAttributes(uint submesh, uint vertex) { return unpackAttributes(submeshes.at[submesh].vertices, vertex); }

// Few meshes have these, and each is read behind a branch. A shader that takes them only if this
// holds leaves the reads of a triangle's other attributes free to overlap.
bool hasColorOrSecondUV(uint submesh) { return (submeshes.at[submesh].vertices.format & (VERTEX_COLOR | VERTEX_SECOND_UV)) != 0u; }

float largestScale(mat3x4 m) { return sqrt(largest(m[0].xyz * m[0].xyz + m[1].xyz * m[1].xyz + m[2].xyz * m[2].xyz)); }

// The mean length of a mesh's unit, by which a volume's thickness scales.
float metresPerUnit(mat3x4 m) { return dot(sqrt(m[0].xyz * m[0].xyz + m[1].xyz * m[1].xyz + m[2].xyz * m[2].xyz), vec3(1.0 / 3.0)); }

// No vertex sways by more along the world's axes.
vec3 swayReach(uint submesh) { return farthestSway(wind, submeshes.at[submesh].sway); }

// What is interpolated across a triangle. Its vectors are in the world's space.
struct Vertex {
    vec4 uv, color;
    vec3 position, normal;
    vec4 tangent;
};

Vertex fetchVertex(mat3x4 toWorld, uint submesh, uint vertex) {
    mat3 m = transpose(mat3(toWorld));
    Attributes a = fetchAttributes(submesh, vertex);
    return Vertex(
        a.uv, a.color, fetchPosition(submesh, vertex) * toWorld, direction(normalMatrix(m) * unfoldOctahedral(unpackSnorm2x16(a.normal))),
        vec4(direction(m * unfoldOctahedral(unpackSnorm2x16(a.tangent))), ((a.tangent & 1u) != 0u) != (determinant(m) < 0.0) ? -1.0 : 1.0));
}

#endif
