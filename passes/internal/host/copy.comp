#version 460
// Copies an image.

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D source;
uniform writeonly image2D copy;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(copy)))) imageStore(copy, pixel, texelFetch(source, pixel, 0));
}
