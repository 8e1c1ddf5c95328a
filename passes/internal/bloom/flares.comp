#version 460
// Makes the ghosts of bright lights: copies scaled about the middle of the screen, each blurred
// into a disc and tinted as a lens's coatings would.
#include "color.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D source;
layout(rgba16f) uniform writeonly image2D flares;

const float THRESHOLD = 48.0; // Only what is this many times brighter than white leaves a ghost.
const float TAPS = 24.0;
// A source is small if a ring around it, of this radius in heights of the screen, is far darker.
const float RING_RADIUS = 0.1, RING_TAPS = 24.0, RING_CONTRAST = 8.0;

// A tint, and how far from the middle the ghost lies as a multiple of its light's distance.
const vec4 GHOSTS[] = {
    vec4(0.10, 0.06, 0.03, -1.0), vec4(0.03, 0.07, 0.10, -0.55), vec4(0.04, 0.08, 0.04, -1.6), vec4(0.07, 0.04, 0.09, 0.45),
};

float brightestOnRing(vec2 center, vec2 radius) {
    float brightest = 0.0;
    for (float i = 0.0; i < RING_TAPS; i++) {
        float angle = 2.0 * PI * i / RING_TAPS;
        brightest = max(brightest, largest(textureLod(source, center + radius * vec2(cos(angle), sin(angle)), 0.0).rgb));
    }
    return brightest;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(flares);
    if (any(greaterThanEqual(pixel, size))) return;
    vec2 fromMiddle = (vec2(pixel) + 0.5) / vec2(size) - 0.5, radius = 2.5 / vec2(textureSize(source, 0));
    vec2 ring = radius * max(RING_RADIUS / radius.y, 2.0);
    vec3 sum = vec3(0.0);
    for (int ghost = 0; ghost < GHOSTS.length(); ghost++) {
        vec2 center = fromMiddle / GHOSTS[ghost].w;
        float fade = saturate(10.0 * (0.5 - max(abs(center.x), abs(center.y)))), peak = 0.0;
        vec3 disc = vec3(0.0);
        for (float i = 0.0; i < TAPS && fade > 0.0; i++) {
            vec3 light = textureLod(source, 0.5 + center + radius * discPoint(i, TAPS, 0.0), 0.0).rgb;
            float excess = max(largest(light) - THRESHOLD, 0.0);
            disc += light / max(largest(light), THRESHOLD) * excess / (1.0 + 0.02 * excess), peak = max(peak, largest(light));
        }
        if (peak > THRESHOLD) sum += GHOSTS[ghost].rgb * disc * fade * saturate(1.0 - RING_CONTRAST * brightestOnRing(0.5 + center, ring) / peak);
    }
    imageStore(flares, pixel, vec4(forHalf(sum / TAPS), 0.0));
}
