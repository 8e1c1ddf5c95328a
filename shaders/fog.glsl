// The grid of froxels, and how to read the fog from it. Its outermost columns lie on the screen's
// edges. A column's slices are side by side in a texture, whose rows run across the screen.
#ifndef FOG_GLSL
#define FOG_GLSL
#include "frame.glsl"

// Half of the slices end within this distance, and the last at 252 times it.
const float FOG_MIDDLE = 16.0, FOG_HORIZON = float(FOG_SLICES) - 0.75;

// The distance at which a slice ends, and the reverse. Slice 0 is empty.
float fogDistance(float slice) { return FOG_MIDDLE * slice / (FOG_HORIZON - slice); }
float fogSlice(float distance) { return FOG_HORIZON * distance / (distance + FOG_MIDDLE); }

// (1 - exp(-x)) / x, which is also the mean of exp(-t) from 0 to x.
float stoppedPerDepth(float x) { return x > 0.01 ? (1.0 - exp(-x)) / x : 1.0 - 0.5 * x; }

vec4 readFroxels(sampler2D froxels, vec2 uv, float slice) {
    vec2 size = vec2(textureSize(froxels, 0)), last = vec2(size.y, size.x / FOG_SLICES) - 1.0, column = saturate(uv) * last;
    float row = min(floor(column.y), last.y - 1.0);
    vec2 texel = vec2(row * FOG_SLICES + min(slice, FOG_SLICES - 1.0), column.x) + 0.5;
    return mix(textureLod(froxels, texel / size, 0.0), textureLod(froxels, (texel + vec2(FOG_SLICES, 0.0)) / size, 0.0), column.y - row);
}

// The pre-exposed radiance that fog adds in front of a point of the screen, and in alpha the share of
// that point's own which it lets through. A froxel holds an optical depth, and that times the colour
// that the fog would have if opaque: unlike the results, those two are linear in uniform fog.
vec4 fogBefore(sampler2D froxels, vec2 uv, float distance) {
    if (!enabled(FEATURE_FOG)) return vec4(0.0, 0.0, 0.0, 1.0);
    distance = clamp(distance, 0.0, fogDistance(FOG_SLICES - 1.0));
    float slice = floor(fogSlice(distance)), from = fogDistance(slice);
    vec4 fog = readFroxels(froxels, uv, slice + (distance - from) / (fogDistance(min(slice + 1.0, FOG_HORIZON - 0.1)) - from));
    return vec4(fog.rgb * stoppedPerDepth(fog.a), exp(-fog.a));
}

// The share of the light from l that goes on toward v, for each steradian (Henyey and Greenstein).
float phase(float g, vec3 l, vec3 v) {
    float spread = 1.0 + g * g + 2.0 * g * dot(l, v);
    return (1.0 - g * g) / (4.0 * PI * spread * sqrt(spread));
}

#endif
