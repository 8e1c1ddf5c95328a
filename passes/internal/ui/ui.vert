#version 460
#include "types.glsl"

layout(push_constant) uniform Push { DrawCommand draw; };
layout(binding = 3) readonly buffer Vertices { Vertex vertices[]; };

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;

void main() {
    Vertex v = vertices[gl_VertexIndex];
    gl_Position = vec4((vec2(v.x, v.y) - vec2(draw.viewport.xy)) / vec2(draw.viewport.zw - draw.viewport.xy) * 2.0 - 1.0, 0.0, 1.0);
    uv = vec2(v.u, v.v);
    color = unpackUnorm4x8(v.color);
}
