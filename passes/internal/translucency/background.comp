#version 460
// Copies the lit scene for glass to refract, with its unlit coverage in alpha.
#include "unlit.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D sceneColor;
uniform sampler2D sceneUnlit;
layout(rgba16f) uniform writeonly image2D background;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (inScene(pixel)) imageStore(background, pixel, vec4(fetchScene(sceneColor, pixel).rgb, fetchUnlit(sceneUnlit, pixel)));
}
