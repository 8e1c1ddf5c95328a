#version 460
// Brings the scene to the output's size without TAA: by area where it is larger, and
// bilinearly where it is smaller.
#include "color.glsl"
#include "unlit.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D sceneColor;
layout(rgba16f) uniform writeonly image2D resolved;
uniform sampler2D sceneUnlit;
layout(r8) uniform writeonly image2D resolvedUnlit;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inOutput(pixel)) return;
    if (frame.sceneSize == frame.outputSize) {
        imageStore(resolved, pixel, fetchScene(sceneColor, pixel));
        storeUnlit(resolvedUnlit, pixel, fetchScene(sceneUnlit, pixel).r);
        return;
    }
    vec2 ratio = vec2(frame.sceneSize) / vec2(frame.outputSize);
    vec2 point = (vec2(pixel) + 0.5) * ratio, reach = 0.5 * max(ratio, 1.0);
    vec4 sum = vec4(0.0);
    float unlit = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            vec2 there = floor(point) + vec2(x, y);
            vec2 covered = max(min(there + 1.0, point + reach) - max(there, point - reach), 0.0);
            sum += vec4(fetchScene(sceneColor, ivec2(there)).rgb, 1.0) * covered.x * covered.y;
            if (enabled(FEATURE_UNLIT)) unlit += fetchScene(sceneUnlit, ivec2(there)).r * covered.x * covered.y;
        }
    }
    imageStore(resolved, pixel, vec4(forHalf(sum.rgb / sum.a), 1.0));
    storeUnlit(resolvedUnlit, pixel, unlit / sum.a);
}
