#version 460
// Halves an image with five bilinear taps (Bjørge's dual filter).
#include "color.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D larger;
layout(rgba16f) uniform writeonly image2D smaller;

// The share of a square, so many texels wide around a point, that lies in a texel.
float overlap(vec2 center, vec2 side, ivec2 texel) {
    vec2 share = max(min(center + 0.5 * side, vec2(texel + 1)) - max(center - 0.5 * side, vec2(texel)), 0.0) / side;
    return share.x * share.y;
}

// The taps are the mean of two box filters. Where a side is odd they drift onto the centres of
// texels, and would miss those between, so there the boxes are summed texel by texel.
vec3 sumBoxes(vec2 uv, ivec2 size) {
    ivec2 from = textureSize(larger, 0);
    vec2 center = uv * vec2(from), side = vec2(from) / vec2(size);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 25; i++) {
        ivec2 texel = ivec2(floor(center - side)) + ivec2(i % 5, i / 5);
        sum += texelFetch(larger, clamp(texel, ivec2(0), from - 1), 0).rgb * (overlap(center, side, texel) + overlap(center, 2.0 * side, texel));
    }
    return sum / 2.0;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(smaller);
    if (any(greaterThanEqual(pixel, size))) return;
    vec2 uv = (vec2(pixel) + 0.5) / vec2(size), reach = 0.5 / vec2(size);
    vec3 sum = 4.0 * textureLod(larger, uv, 0.0).rgb;
    for (int i = 0; i < 4; i++) sum += textureLod(larger, uv + reach * vec2((i & 1) * 2 - 1, (i & 2) - 1), 0.0).rgb;
    imageStore(smaller, pixel, vec4(forHalf(textureSize(larger, 0) == 2 * size ? sum / 8.0 : sumBoxes(uv, size)), 0.0));
}
