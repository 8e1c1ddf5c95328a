#version 460
// Writes ObjectID from the visibility buffer.
#include "clusters.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform usampler2D triangles;
layout(rg32f) uniform writeonly image2D objectID;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    uint group = texelFetch(triangles, pixel, 0).x, instance = groups.at[group != NO_GROUP ? group : 0u].instance;
    imageStore(objectID, pixel, group != NO_GROUP ? vec4(instance, appearanceFlagsOf(instance), 0.0, 0.0) : vec4(0.0));
}
