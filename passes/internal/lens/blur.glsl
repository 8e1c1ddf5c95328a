// The bindings that depth of field and motion blur share. lens.comp says what blurs holds.
#include "color.glsl"
#include "unlit.glsl"
#include "types.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D sharp;
uniform sampler2D blurs;
uniform sampler2D reaching;
layout(rgba16f) uniform writeonly image2D blurred;
uniform sampler2D sharpUnlit;
layout(r8) uniform writeonly image2D blurredUnlit;

layout(push_constant) uniform Constants { Lens lens; };

// A colour, and in alpha its unlit coverage.
vec4 fetchSharp(ivec2 pixel) { return vec4(texelFetch(sharp, pixel, 0).rgb, fetchUnlit(sharpUnlit, pixel)); }

void storeBlurred(ivec2 pixel, vec4 color, float alpha) {
    imageStore(blurred, pixel, vec4(forHalf(color.rgb), alpha));
    storeUnlit(blurredUnlit, pixel, color.a);
}

ivec2 outputPixelAt(vec2 point) { return clamp(ivec2(floor(point)), ivec2(0), frame.outputSize - 1); }
