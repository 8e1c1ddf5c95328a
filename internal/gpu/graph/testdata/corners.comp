#version 450
// Gathers the last texel of each level, across, and of each layer, down.
layout(local_size_x = 1) in;
layout(binding = 0) uniform sampler2DArray source;
layout(binding = 1, r32f) writeonly uniform image2D corners;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(corners, at, texelFetch(source, ivec3(textureSize(source, at.x).xy - 1, at.y), at.x));
}
