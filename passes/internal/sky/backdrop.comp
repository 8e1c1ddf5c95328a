#version 460
// Draws the sky in the pixels that have no surface, for lighting to put fog over.
#include "color.glsl"
#include "sky.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D sceneDepth;
layout(r11f_g11f_b10f) uniform writeonly image2D sceneColor;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel) || fetchDepth(sceneDepth, pixel) != 0.0) return;
    vec3 d = -worldVector(viewToEye(viewPoint(vec2(pixel) + 0.5, 1.0)));
    float pixelAngle = orthographic() ? 0.0 : 1.0 / abs(pixelsPerMetre(1.0).y);
    imageStore(sceneColor, pixel, vec4(forR11G11B10(skyAsSeen(d, pixelAngle) * preExposure()), 0.0));
}
