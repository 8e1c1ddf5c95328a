#version 450
// Copies a row of one mip to an image, and does sums on the way. It has one binding of each kind.
layout(local_size_x = 4, local_size_y = 2) in;
layout(constant_id = 1) const int LEVEL = 0;
layout(push_constant) uniform Push { float pushed; };
layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform Constants { float factor; };
layout(binding = 2) readonly buffer Numbers { float numbers[]; };
layout(binding = 5, r32f) writeonly uniform image2D result;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(result)))) return;
    imageStore(result, pixel, texelFetch(source, pixel, LEVEL) * factor + numbers[numbers.length() - 1 - pixel.x] + pushed);
}
