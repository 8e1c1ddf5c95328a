#version 460
// Fills a whole output with black under the UI, for the parts of it that no view covers.
#include "output.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(outputImage)))) return;
    if (ENCODING == ENCODE_LINEAR) writeLinear(pixel - frame.corner, vec3(0.0));
    else writeDisplay(pixel - frame.corner, vec3(0.0), 0.0);
}
