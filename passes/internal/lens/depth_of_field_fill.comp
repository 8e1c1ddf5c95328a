#version 460
// Closes the gaps between the taps of depth_of_field.comp, which a small bright thing would show as dots.
#include "blur.glsl"

const float TAPS = 12.0;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inOutput(pixel)) return;
    vec4 center = texelFetch(sharp, pixel, 0), sum = vec4(center.rgb, 1.0);
    for (float i = 0.0; i < TAPS && center.a > 0.0; i++) {
        vec4 there = textureLod(sharp, (vec2(pixel) + 0.5 + center.a * discPoint(i, TAPS, 0.0)) / vec2(frame.outputSize), 0.0);
        sum += vec4(there.rgb, 1.0) * saturate(4.0 * there.a / center.a - 2.0); // What is sharper stays out.
    }
    storeBlurred(pixel, vec4(sum.rgb / sum.a, fetchUnlit(sharpUnlit, pixel)), 1.0);
}
