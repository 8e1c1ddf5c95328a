#version 460
// Measures every instance from a new origin, and where it was in the last frame too, so that it shows no false motion.
#include "layout.glsl"

layout(local_size_x = 64) in;

readonly buffer Places { Rebased places[]; };
buffer Instances { Instance instances[]; };

layout(push_constant) uniform Constants { vec3 shift; uint count, tick; };

void main() {
    uint i = gl_GlobalInvocationID.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x + gl_GlobalInvocationID.x;
    if (i >= count) return;
    mat3x4 now = instances[i].toWorld, before = instances[i].moved == tick ? instances[i].previousToWorld : now;
    for (int axis = 0; axis < 3; axis++) now[axis].w = places[i].translation[axis], before[axis].w += shift[axis];
    instances[i].toWorld = now, instances[i].previousToWorld = before, instances[i].moved = places[i].moved;
}
