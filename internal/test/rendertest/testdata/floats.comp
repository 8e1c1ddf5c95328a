#version 460
// Copies an image of any format to one of floats.

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba32f) uniform writeonly image2D floats;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(floats)))) imageStore(floats, pixel, texelFetch(source, pixel, 0));
}
