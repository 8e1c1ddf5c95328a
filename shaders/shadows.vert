#version 460
#include "mesh.glsl"

void main() {
    gl_Position = draw.worldToClip * vec4(fetchPosition(gl_VertexIndex) * instances[drawOrder[gl_InstanceIndex]].toWorld, 1.0);
}
