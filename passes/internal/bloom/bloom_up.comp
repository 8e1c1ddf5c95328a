#version 460
// Blurs the smaller levels into this one, so that it holds the mean of them all.
#include "color.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D smaller;
layout(rgba16f) uniform image2D larger;

layout(push_constant) uniform Constants { float smallerShare; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(larger);
    if (any(greaterThanEqual(pixel, size))) return;
    vec2 uv = (vec2(pixel) + 0.5) / vec2(size), reach = 1.5 / vec2(size);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) sum += textureLod(smaller, uv + reach * vec2((i & 1) * 2 - 1, (i & 2) - 1), 0.0).rgb;
    imageStore(larger, pixel, vec4(forHalf(mix(imageLoad(larger, pixel).rgb, sum / 4.0, smallerShare)), 0.0));
}
