#version 450
// Adds a number from a buffer to every texel, once or more.
layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const uint REPEATS = 0;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1) readonly buffer Addend { float addend; };
layout(binding = 2, r32f) writeonly uniform image2D sum;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    imageStore(sum, pixel, texelFetch(source, pixel, 0) + addend * float(1 + REPEATS));
}
