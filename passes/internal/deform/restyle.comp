#version 460
// Puts the appearances that changed in their places.
#include "layout.glsl"

layout(local_size_x = 64) in;

readonly buffer Restyles { Appearance restyles[]; };
buffer Appearances { Appearance appearances[]; };

layout(push_constant) uniform Constants { uint count; };

void main() {
    if (gl_GlobalInvocationID.x < count) appearances[restyles[gl_GlobalInvocationID.x].instance] = restyles[gl_GlobalInvocationID.x];
}
