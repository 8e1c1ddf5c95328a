#version 460
// Counts the pixels of each node.
#include "keel/frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 1) uniform sampler2D objectID;
layout(binding = 2) buffer Counts { uint counts[16]; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!keelInside(pixel, keel.sceneSize)) return;
    uint node = uint(keelFetchScene(objectID, pixel).r);
    if (node < counts.length()) atomicAdd(counts[node], 1u);
}
