#version 450
// Takes 1 to 4 from the channels of an integer image, read through its sampler.
layout(local_size_x = 1) in;
layout(binding = 0) uniform usampler2D source;
layout(binding = 1) writeonly uniform uimage2D difference;

void main() {
    imageStore(difference, ivec2(gl_GlobalInvocationID.xy), textureLod(source, vec2(0.5), 0.5) - uvec4(1, 2, 3, 4));
}
