#version 460
// Shows one of the frame's intermediate results: its values in a linear output, and a picture of them in the others.
#include "output.glsl"
#include "surfaces.glsl"
#include "tiles.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D ambient;
readonly buffer Tiles { Tile tiles[]; };
readonly buffer TileLights { uint tileLights[]; };
uniform sampler2D outlines;
readonly buffer FluidPermutations { uint permutations[]; };

uint lightsIn(uint tile) {
    uint count = 0u;
    for (uint word = 0u; word < lightWords(); word++) count += bitCount(tileLights[tile * lightWords() + word]);
    return count;
}

uint permutationIn(uint tile) { return enabled(FEATURE_FLUIDS) ? permutations[tile] : 0u; }

vec3 valueAt(ivec2 pixel, float depth) {
    Surface s = depth > 0.0 ? fetchSurface(pixel, ~0u) : blankSurface();
    switch (display.shown) {
    case VIEW_BASE_COLOR: return s.baseColor;
    case VIEW_NORMAL: return s.normal;
    case VIEW_ROUGHNESS: return vec3(s.roughness);
    case VIEW_METALLIC: return vec3(s.metallic);
    case VIEW_SPECULAR: return vec3(s.specular);
    case VIEW_SHADING_MODEL: return vec3(s.model);
    case VIEW_VELOCITY: return vec3(((s.mask & HAS_VELOCITY) != 0u ? s.velocity : cameraMotion(pixel, depth)) * vec2(frame.outputSize), 0.0);
    case VIEW_DEPTH: return vec3(depth > 0.0 ? viewDistance(depth) : 0.0);
    case VIEW_AO: return fetchScene(ambient, pixel).aaa;
    case VIEW_MATERIAL_AO: return vec3(s.ao);
    case VIEW_REFLECTIONS: return fetchScene(ambient, pixel).rgb;
    case VIEW_TILES: return vec3(tiles[tileIndex(pixel / TILE_SIZE)].lighting + CLASSES * permutationIn(tileIndex(pixel / TILE_SIZE)));
    case VIEW_OCCLUDED: return fetchScene(outlines, pixel).rrr;
    default: return vec3(lightsIn(tileIndex(pixel / TILE_SIZE)));
    }
}

// A ramp from dark blue through green and yellow to red.
vec3 heat(float t) {
    return decodeSRGB(saturate(1.5 - abs(4.0 * mix(0.05, 0.9, saturate(t)) - vec3(3.0, 2.0, 1.0))));
}

// A colour for each small number.
vec3 swatch(float n) { return decodeSRGB(0.6 + 0.35 * cos(2.0 * PI * (0.6 - 0.382 * n + vec3(0.0, 0.33, 0.67)))); }

// Deep colours, unlike any swatch: blue water, red lava, brown rock, cyan ice and white steam, and their means.
vec3 permutationColor(uint kinds) {
    const vec3 COLORS[FLUID_KINDS] = {vec3(0.0, 0.02, 0.9), vec3(0.9, 0.0, 0.0), vec3(0.07, 0.035, 0.0), vec3(0.0, 0.9, 0.9), vec3(1.0)};
    vec3 sum = vec3(0.0);
    for (int kind = 0; kind < FLUID_KINDS; kind++) sum += COLORS[kind] * float(kinds >> kind & 1u);
    return sum / float(bitCount(kinds));
}

// The scene in grey, lit from over the viewer's shoulder.
vec3 clay(ivec2 pixel, float depth) {
    if (depth == 0.0) return vec3(0.01);
    return vec3(0.2 + 0.18 * dot(unpackNormal(fetchScene(gbufferA, pixel)), worldVector(normalize(vec3(-0.4, 0.6, 0.7)))));
}

vec3 picture(vec3 value, ivec2 pixel, float depth) {
    float grid = any(equal(pixel % TILE_SIZE, ivec2(0))) ? 0.6 : 1.0;
    switch (display.shown) {
    case VIEW_BASE_COLOR: return value;
    case VIEW_REFLECTIONS: return compress(value);
    case VIEW_NORMAL: return depth > 0.0 ? decodeSRGB(value * 0.5 + 0.5) : vec3(0.0);
    case VIEW_SHADING_MODEL: return depth > 0.0 ? swatch(value.x) : vec3(0.0);
    case VIEW_VELOCITY: return decodeSRGB(saturate(0.5 + value / 32.0));
    case VIEW_DEPTH: return depth > 0.0 ? decodeSRGB(4.0 / (4.0 + value)) : vec3(0.0);
    case VIEW_TILES: return (value.x < CLASSES ? swatch(value.x) : permutationColor(uint(value.x) / CLASSES)) * grid;
    case VIEW_LIGHTS: return value.x > 0.0 ? heat(log2(value.x) / 6.0) * grid : vec3(0.0);
    case VIEW_OCCLUDED: return mix(clay(pixel, depth), vec3(1.0, 0.08, 0.02), 0.7 * value);
    default: return decodeSRGB(value); // So that an 8-bit code is the value itself.
    }
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inOutput(pixel)) return;
    ivec2 source = scenePixel(pixel);
    float depth = fetchDepth(sceneDepth, source);
    vec3 value = valueAt(source, depth);
    if (ENCODING == ENCODE_LINEAR) writeLinear(pixel, value);
    else writeDisplay(pixel, picture(value, source, depth), 0.0);
}
