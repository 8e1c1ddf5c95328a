#version 460
#include "types.glsl"

layout(push_constant) uniform Push { DrawCommand draw; };

layout(binding = 4) uniform sampler2D picture;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;

layout(location = 0) out vec4 premultiplied;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (any(lessThan(pixel, draw.clip.xy)) || any(greaterThanEqual(pixel, draw.clip.zw))) discard;
    vec4 straight = color;
    if (draw.toTexels.x == 0.0) straight *= textureLod(picture, uv, 0.0);
    else straight.a *= texelFetch(picture, clamp(ivec2(uv * draw.toTexels), ivec2(0), textureSize(picture, 0) - 1), 0).r;
    premultiplied = vec4(straight.rgb, 1.0) * straight.a;
}
