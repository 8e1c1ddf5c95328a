#version 460
// Puts the instances that moved in their places.
#include "layout.glsl"

layout(local_size_x = 64) in;

readonly buffer Moves { Mover moves[]; };
buffer Instances { Instance instances[]; };

layout(push_constant) uniform Constants { uint count, tick; };

void main() {
    if (gl_GlobalInvocationID.x >= count) return;
    uint i = moves[gl_GlobalInvocationID.x].instance;
    if (instances[i].moved == tick) return; // It has been sent whole.
    instances[i].previousToWorld = instances[i].toWorld;
    instances[i].toWorld = moves[gl_GlobalInvocationID.x].toWorld;
    instances[i].moved = tick;
}
