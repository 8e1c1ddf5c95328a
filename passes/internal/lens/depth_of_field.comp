#version 460
// Gathers the pixels whose circles of confusion cover this one. Alpha says how far apart its taps were.
#include "blur.glsl"

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inOutput(pixel)) return;
    vec4 center = fetchSharp(pixel);
    float own = lens.defocus > 0.0 ? texelFetch(blurs, pixel, 0).w : 0.0;
    float radius = lens.defocus > 0.0 ? max(abs(own), texelFetch(reaching, pixel / TILE_SIZE, 0).w) : 0.0;
    if (radius < 0.5) {
        storeBlurred(pixel, center, 0.0);
        return;
    }

    // Each tap stands for an equal part of the disc, and spreads its light over its own circle.
    float taps = clamp(ceil(4.0 * radius * radius), 8.0, 96.0), area = radius * radius / taps;
    float frontWeight = 0.0, restWeight = min(area / max(square(own), 1e-3), 1.0);
    vec4 front = vec4(0.0), rest = center * restWeight;
    for (float i = 0.0; i < taps; i++) {
        vec2 offset = radius * discPoint(i, taps, 0.0);
        ivec2 there = outputPixelAt(vec2(pixel) + 0.5 + offset);
        float circle = texelFetch(blurs, there, 0).w;
        bool inFront = circle < min(own - 1.0, 0.0);
        circle = inFront ? -circle : min(abs(circle), abs(own)); // What is behind cannot spill over this pixel.
        float weight = saturate(circle - length(offset) + 0.5) * area / max(circle * circle, area);
        vec4 light = fetchSharp(there) * weight;
        if (inFront) front += light, frontWeight += weight;
        else rest += light, restWeight += weight;
    }
    float covered = saturate(frontWeight), spacing = mix(abs(own), radius, covered) * sqrt(PI / taps);
    storeBlurred(pixel, mix(rest / restWeight, front / max(frontWeight, 1e-6), covered), spacing > 1.0 ? spacing : 0.0);
}
