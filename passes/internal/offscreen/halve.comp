#version 460
// Makes a texture's next mip.
layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D larger;
layout(rgba16f) uniform writeonly image2D smaller;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(smaller);
    if (all(lessThan(texel, size))) imageStore(smaller, texel, textureLod(larger, (vec2(texel) + 0.5) / vec2(size), 0.0));
}
