#version 460
#include "mesh.glsl"

layout(location = 0) out vec4 uv;
layout(location = 1) out float alpha;

void main() {
    placeVertex();
    Attributes a = attributes[gl_VertexIndex];
    uv = vec4(a.uv[0], a.uv[1]);
    alpha = unpackColor(a.color).a;
}
