#version 460
// Puts the instances that moved in their places.
#include "layout.glsl"

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Moves { Mover moves[]; };
layout(binding = 1) buffer Instances { Instance instances[]; };

layout(push_constant) uniform Constants { uint count; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < count && moves[i].place.x != 0) instances[moves[i].place.x] = moves[i].instance;
}
