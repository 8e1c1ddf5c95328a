#version 460

layout(location = 0) flat in uvec2 drawn;

layout(location = 0) out uvec2 triangle;

void main() { triangle = uvec2(drawn.x, drawn.y + 3u * gl_PrimitiveID); }
