#version 460
// Empties the front layer. The H100's rasteriser takes half a millisecond over that.
#include "frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(rgba32f) uniform writeonly image2D frontLayer;

void main() {
    if (inScene(ivec2(gl_GlobalInvocationID.xy))) imageStore(frontLayer, ivec2(gl_GlobalInvocationID.xy), vec4(0.0));
}
