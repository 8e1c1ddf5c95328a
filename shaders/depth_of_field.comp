#version 460
// Gathers the pixels whose circles of confusion cover this one.
#include "blur.glsl"

vec3 defocused(ivec2 pixel, vec3 center) {
    vec4 own = texelFetch(blurs, pixel, 0);
    float radius = max(abs(own.w), texelFetch(reaching, pixel / TILE_SIZE, 0).w);
    if (radius < 0.5) return center;

    // Each tap stands for an equal part of the disc, and spreads its light over its own circle.
    float taps = clamp(ceil(4.0 * radius * radius), 8.0, 96.0), area = radius * radius / taps;
    float turn = taps < 96.0 ? 0.0 : gradientNoise(vec2(pixel), 0u);
    vec4 front = vec4(0.0), rest = vec4(center, 1.0) * min(area / max(square(own.w), 1e-3), 1.0);
    for (float i = 0.0; i < taps; i++) {
        vec2 offset = radius * discPoint(i, taps, turn);
        ivec2 there = outputPixelAt(vec2(pixel) + 0.5 + offset);
        float circle = texelFetch(blurs, there, 0).w;
        bool inFront = circle < min(own.w - 1.0, 0.0);
        circle = inFront ? -circle : min(abs(circle), abs(own.w)); // What is behind cannot spill over this pixel.
        vec4 light = vec4(texelFetch(sharp, there, 0).rgb, 1.0) * saturate(circle - length(offset) + 0.5) * area / max(circle * circle, area);
        if (inFront) front += light;
        else rest += light;
    }
    return mix(rest.rgb / rest.a, front.rgb / max(front.a, 1e-6), saturate(front.a));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inOutput(pixel)) return;
    vec3 color = texelFetch(sharp, pixel, 0).rgb;
    imageStore(blurred, pixel, vec4(frame.defocus > 0.0 ? forHalf(defocused(pixel, color)) : color, 1.0));
}
