#version 460
// Copies the scene's depth into an attachment of any size.
#include "frame.glsl"

layout(binding = 3) uniform sampler2D source;
layout(push_constant) uniform Constants { vec2 shift; }; // In the scene's pixels.

layout(location = 0) in vec2 uv;

void main() {
    gl_FragDepth = fetchScene(source, ivec2(uv * vec2(frame.sceneSize) + shift)).r;
}
