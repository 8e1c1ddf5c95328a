// The bindings that depth of field and motion blur share. lens.comp says what blurs holds.
#include "color.glsl"
#include "unlit.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 1) uniform sampler2D sharp;
layout(binding = 2) uniform sampler2D blurs;
layout(binding = 3) uniform sampler2D reaching;
layout(binding = 4, rgba16f) uniform writeonly image2D blurred;
layout(binding = 5) uniform sampler2D sharpUnlit;
layout(binding = 6, r8) uniform writeonly image2D blurredUnlit;

// A colour, and in alpha its unlit coverage.
vec4 fetchSharp(ivec2 pixel) { return vec4(texelFetch(sharp, pixel, 0).rgb, fetchUnlit(sharpUnlit, pixel)); }

void storeBlurred(ivec2 pixel, vec4 color, float alpha) {
    imageStore(blurred, pixel, vec4(forHalf(color.rgb), alpha));
    storeUnlit(blurredUnlit, pixel, color.a);
}

ivec2 outputPixelAt(vec2 point) { return clamp(ivec2(floor(point)), ivec2(0), frame.outputSize - 1); }
