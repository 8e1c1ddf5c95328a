#version 460
// Gathers the pixels whose circles of confusion cover this one. Alpha says how far apart its taps were.
#include "blur.glsl"

vec4 defocused(ivec2 pixel, vec3 center) {
    vec4 own = texelFetch(blurs, pixel, 0);
    float radius = max(abs(own.w), texelFetch(reaching, pixel / TILE_SIZE, 0).w);
    if (radius < 0.5) return vec4(center, 0.0);

    // Each tap stands for an equal part of the disc, and spreads its light over its own circle.
    float taps = clamp(ceil(4.0 * radius * radius), 8.0, 96.0), area = radius * radius / taps;
    vec4 front = vec4(0.0), rest = vec4(center, 1.0) * min(area / max(square(own.w), 1e-3), 1.0);
    for (float i = 0.0; i < taps; i++) {
        vec2 offset = radius * discPoint(i, taps, 0.0);
        ivec2 there = outputPixelAt(vec2(pixel) + 0.5 + offset);
        float circle = texelFetch(blurs, there, 0).w;
        bool inFront = circle < min(own.w - 1.0, 0.0);
        circle = inFront ? -circle : min(abs(circle), abs(own.w)); // What is behind cannot spill over this pixel.
        vec4 light = vec4(texelFetch(sharp, there, 0).rgb, 1.0) * saturate(circle - length(offset) + 0.5) * area / max(circle * circle, area);
        if (inFront) front += light;
        else rest += light;
    }
    float covered = saturate(front.a), spacing = mix(abs(own.w), radius, covered) * sqrt(PI / taps);
    return vec4(forHalf(mix(rest.rgb / rest.a, front.rgb / max(front.a, 1e-6), covered)), spacing > 1.0 ? spacing : 0.0);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inOutput(pixel)) return;
    vec3 color = texelFetch(sharp, pixel, 0).rgb;
    imageStore(blurred, pixel, frame.defocus > 0.0 ? defocused(pixel, color) : vec4(color, 0.0));
}
