#include "placement.glsl"

// Every shader must give a vertex the very same depth, or a pass would fail the test against an earlier one.
invariant gl_Position;

// Returns the vertex's place in the world.
vec4 placeVertex(ClusterGroup group, mat4 worldToClip) {
    vec4 world = vec4(worldPositionOf(group, gl_VertexIndex), 1.0);
    gl_Position = worldToClip * world;
    return world;
}
