#version 460
// Halves an image with five bilinear taps (Bjørge's dual filter).
#include "color.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D larger;
layout(rgba16f) uniform writeonly image2D smaller;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(smaller);
    if (any(greaterThanEqual(pixel, size))) return;
    vec2 uv = (vec2(pixel) + 0.5) / vec2(size), reach = 0.5 / vec2(size);
    vec3 sum = 4.0 * textureLod(larger, uv, 0.0).rgb;
    for (int i = 0; i < 4; i++) sum += textureLod(larger, uv + reach * vec2((i & 1) * 2 - 1, (i & 2) - 1), 0.0).rgb;
    imageStore(smaller, pixel, vec4(forHalf(sum / 8.0), 0.0));
}
