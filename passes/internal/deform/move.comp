#version 460
// Puts the instances that moved in their places.
#include "layout.glsl"

layout(local_size_x = 64) in;

readonly buffer Moves { InstanceChange moves[]; };
buffer Instances { Instance instances[]; };

layout(push_constant) uniform Constants { uint count, tick; };

void main() {
    if (gl_GlobalInvocationID.x >= count) return;
    InstanceChange move = moves[gl_GlobalInvocationID.x];
    uint i = move.instance & ~CHANGE_OF_TRAITS;
    if (i != move.instance) {
        instances[i].flags = move.flags, instances[i].caster = move.caster, instances[i].coarseness = move.coarseness;
        return;
    }
    instances[i].previousToWorld = instances[i].toWorld;
    instances[i].toWorld = move.toWorld;
    instances[i].moved = tick;
}
