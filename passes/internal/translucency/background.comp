#version 460
// Copies the lit scene for glass to refract, with the distance of its opaque surface in alpha.
#include "frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D sceneColor;
uniform sampler2D sceneDepth;
layout(rgba16f) uniform writeonly image2D background;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (inScene(pixel)) imageStore(background, pixel, vec4(fetchScene(sceneColor, pixel).rgb, min(viewDistance(fetchDepth(sceneDepth, pixel)), 60000.0)));
}
