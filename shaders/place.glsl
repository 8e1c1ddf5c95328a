#include "placement.glsl"

// Every shader must give a vertex the very same depth, or a pass would fail the test against an earlier one.
invariant gl_Position;

// A draw's instances are cluster groups.
void placeVertex(mat4 worldToClip) {
    gl_Position = worldToClip * vec4(worldPositionOf(groups.at[gl_InstanceIndex], gl_VertexIndex), 1.0);
}
