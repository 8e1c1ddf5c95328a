#version 460
// Ground-truth ambient occlusion (Jimenez et al. 2016). The result is noisy over 3×3 pixels.
#include "frame.glsl"
#include "gbuffer.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D sceneDepth;
uniform sampler2D gbufferA;
uniform sampler2D sparseDepth;
layout(r8) uniform writeonly image2D occlusion;

layout(push_constant) uniform Constants {
    float longestRadius; // In metres.
    float widest;        // The same, as a share of the screen's height.
    uint slices, steps;
};

// From this many pixels away, a sample moves to the nearest that the sparse depth has, which stays in the cache.
const float FAR = 3.0 * SPARSE_STEP;

// The cosine, from the eye's direction, of the highest horizon along a line of pixels.
float horizon(ivec2 pixel, vec2 line, vec3 p, vec3 n, vec3 v, float radius, float lowest, float noise) {
    const float WHOLE = 12582912.0; // Adding this rounds a float, and leaves the integer in its low bits. Conversions are slow.
    float highest = lowest, stride = 1.0 / float(steps), fade = 2.5 / radius, reach = length(line);
    vec2 start = vec2(pixel) + direction(vec3(line, 0.0)).xy;
    vec2 scale = 2.0 * frame.unproject / vec2(frame.sceneSize), corner = (0.5 - frame.jitter) * scale - frame.unproject * (1.0 + frame.axis);
    float root = noise * stride;
    for (uint i = 0u; i < steps; i++, root += stride) {
        bool far = root * root * reach > FAR;
        precise vec2 rounded = fma(start + line * (root * root), vec2(far ? 1.0 / SPARSE_STEP : 1.0), vec2(WHOLE));
        precise vec2 there = (rounded - WHOLE) * (far ? SPARSE_STEP : 1.0);
        ivec2 texel = floatBitsToInt(rounded) - floatBitsToInt(WHOLE);
        if (!inScene(far ? texel * SPARSE_STEP : texel)) break;
        float away = viewDistance(far ? texelFetch(sparseDepth, texel, 0).r : texelFetch(sceneDepth, texel, 0).r);
        vec3 offset = vec3((there * scale + corner) * (orthographic() ? 1.0 : away), -away) - p;
        float squared = max(dot(offset, offset), 1e-24), nearness = inversesqrt(squared);
        // Rounding to a pixel leaves the slice, and would let a plane occlude itself.
        float risen = saturate(dot(offset, n) * nearness * 10.0 - 0.3);
        highest = max(highest, mix(lowest, dot(offset, v) * nearness, risen * saturate(2.5 - fade * squared * nearness)));
    }
    return highest;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    float depth = fetchDepth(sceneDepth, pixel);
    if (depth == 0.0) {
        imageStore(occlusion, pixel, vec4(1.0));
        return;
    }
    vec3 p = viewPosition(pixel, depth), v = viewToEye(p);
    vec3 n = mat3(frame.worldToView) * unpackNormal(fetchScene(gbufferA, pixel));
    vec2 scale = pixelsPerMetre(-p.z);
    float radius = min(longestRadius, widest * float(frame.sceneSize.y) / abs(scale.y));

    ivec2 cell = pixel % 3;
    vec2 noise = fract(vec2(cell.x + 3 * cell.y, (cell.y + 3 * cell.x) * 4 % 9) / 9.0 + vec2(0.7548777, 0.5698403) * float(frame.sequence & 1023u) + 0.05);

    float seen = 0.0, open = 0.0;
    for (uint slice = 0u; slice < slices; slice++) {
        float turn = PI * (float(slice) + noise.x) / float(slices);
        vec3 across = vec3(cos(turn), sin(turn), 0.0);
        vec2 inSlice = vec2(dot(n, normalize(across - v * dot(across, v))), max(dot(n, v), 1e-3));
        float k = length(inSlice), sinN = inSlice.x / k, cosN = inSlice.y / k, angle = asin(clamp(sinN, -1.0, 1.0));

        vec2 line = across.xy * scale * radius;
        vec2 cosines = vec2(horizon(pixel, -line, p, n, v, radius, sinN, noise.y), horizon(pixel, line, p, n, v, radius, -sinN, noise.y));
        vec2 h = vec2(-1.0, 1.0) * acos(clamp(cosines, -1.0, 1.0));
        vec2 arcs = cosN + 2.0 * h * sinN - cos(2.0 * h - angle);
        seen += k * (arcs.x + arcs.y) / 4.0;
        open += k * (cosN + angle * sinN); // The same with no occluder, so that few slices leave no bias.
    }
    imageStore(occlusion, pixel, vec4(seen / open));
}
