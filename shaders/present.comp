#version 460
// Sharpens, adds bloom, tone maps and encodes one output.
#define OUTPUT 5
#include "output.glsl"
#include "tonemap.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 1) const bool SHOW_NITS = false;

layout(binding = 1) readonly buffer ThisExposure { Exposure exposure; };
layout(binding = 2) uniform sampler2D resolved;
layout(binding = 3) uniform sampler2D bloom;
layout(binding = 4) uniform sampler2D flares;

// An unsharp mask that stays within the range of the neighbours, so that edges get no halo.
vec3 sharpened(ivec2 pixel, vec3 color) {
    vec3 center = compress(color), low = center, high = center, mean = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 side = ((i & 1) * 2 - 1) * ivec2(i >> 1, 1 - (i >> 1));
        vec3 c = compress(texelFetch(resolved, clamp(pixel + side, ivec2(0), frame.outputSize - 1), 0).rgb);
        low = min(low, c), high = max(high, c), mean += c / 4.0;
    }
    return expand(clamp(center + 2.0 * frame.sharpen * (center - mean), low, high));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inOutput(pixel)) return;
    vec3 color = texelFetch(resolved, pixel, 0).rgb;
    if (frame.sharpen > 0.0) color = sharpened(pixel, color);
    vec2 uv = (vec2(pixel) + 0.5) / vec2(frame.outputSize);
    if (frame.bloomStrength > 0.0) color = mix(color, textureLod(bloom, uv, 0.0).rgb, frame.bloomStrength);
    if (frame.flareStrength > 0.0) color += textureLod(flares, uv, 0.0).rgb * frame.flareStrength;
    color *= exposure.wanted / exposure.applied;

    vec3 ldr = toneMap(frame.toneMap, color);
    vec3 hdr = expandHighlights(ldr, color, frame.peakNits / frame.paperWhiteNits);
    if (ENCODING == ENCODE_LINEAR) writeLinear(pixel, SHOW_NITS ? hdr * frame.paperWhiteNits : color);
    else if (SHOW_NITS) writeDisplay(pixel, heat(log2(max(luminance(hdr) * frame.paperWhiteNits, 1.0)) / log2(frame.peakNits)), 0.0);
    else writeDisplay(pixel, ENCODING == ENCODE_PQ ? hdr : ldr, 1.0);
}
