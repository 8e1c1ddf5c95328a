#version 460
// Blurs each slice of the volume of shadows.
#include "color.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler3D meanVolume;
layout(rgba16f) uniform writeonly image3D smoothVolume;

void main() {
    ivec3 size = imageSize(smoothVolume), texel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(texel, size))) return;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) sum += 0.25 * textureLod(meanVolume, (vec3(texel) + vec3(i & 1, i >> 1, 0.5)) / vec3(size), 0.0);
    imageStore(smoothVolume, texel, vec4(forHalf(sum.rgb), forHalf(sum.aaa).r));
}
