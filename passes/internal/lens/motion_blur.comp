#version 460
// Gathers along the strongest motion nearby (McGuire et al. 2012, with the weights of Jimenez 2014).
#include "blur.glsl"

// The picture before depth of field, whose passes are left out of a frame with nothing out of focus.
uniform sampler2D resolved;
uniform sampler2D resolvedUnlit;

vec4 fetchUnsmeared(ivec2 pixel) { return lens.defocus > 0.0 ? fetchSharp(pixel) : vec4(texelFetch(resolved, pixel, 0).rgb, fetchUnlit(resolvedUnlit, pixel)); }

vec4 smeared(ivec2 pixel, vec4 center) {
    vec2 strongest = texelFetch(reaching, pixel / TILE_SIZE, 0).xy;
    float reach = length(strongest);
    if (reach < 0.5) return center;

    vec4 own = texelFetch(blurs, pixel, 0);
    float pairs = clamp(ceil(reach), 2.0, 12.0), noise = gradientNoise(vec2(pixel), frame.sequence);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (float i = 0.0; i < pairs; i++) {
        float along = (i + noise) / pairs;
        vec4 colors[2];
        vec2 weights, distances, speeds;
        for (int side = 0; side < 2; side++) {
            ivec2 there = outputPixelAt(vec2(pixel) + 0.5 + strongest * along * float(2 * side - 1));
            vec4 blur = texelFetch(blurs, there, 0);
            colors[side] = fetchUnsmeared(there), distances[side] = blur.z, speeds[side] = length(blur.xy);
            // A nearer tap counts if its motion brings it here; a farther one, if this pixel's motion uncovers it.
            float farther = saturate(0.5 + 50.0 * (blur.z / own.z - 1.0));
            weights[side] = saturate(mix(speeds[side], length(own.xy), farther) - reach * along + 0.5);
        }
        // What lies behind a moving thing is unknown, so the opposite tap stands in for it.
        if (distances.x > distances.y && speeds.y > speeds.x) weights.x = weights.y;
        else if (distances.y > distances.x && speeds.x > speeds.y) weights.y = weights.x;
        sum += colors[0] * weights.x + colors[1] * weights.y, total += weights.x + weights.y;
    }
    return center + (sum - center * total) / (2.0 * pairs);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inOutput(pixel)) return;
    vec4 color = fetchUnsmeared(pixel);
    storeBlurred(pixel, lens.shutter > 0.0 ? smeared(pixel, color) : color, 1.0);
}
