#version 460
// Writes ObjectID where a surface is the one in the G-buffer.
#define VARYING in
#include "scene.glsl"
#include "varyings.glsl"

layout(early_fragment_tests) in;

layout(location = 0) out vec2 objectID;

void main() { objectID = vec2(instance, appearanceFlagsOf(instance)); }
