#version 450
// Adds 1 + x + 10y + 100z to every texel.
layout(local_size_x = 2, local_size_y = 2, local_size_z = 2) in;
layout(binding = 0) uniform sampler3D source;
layout(binding = 1, r32f) writeonly uniform image3D sum;

void main() {
    ivec3 at = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(at, imageSize(sum)))) return;
    imageStore(sum, at, texelFetch(source, at, 0) + float(1 + at.x + 10 * at.y + 100 * at.z));
}
