#version 460
// Sums bare points of light that cast no shadows, as directLight would. A pixel may have hundreds, so they
// get a loop with one branch, in a shader with few enough registers to hide its waits.
#extension GL_EXT_control_flow_attributes : require
#include "brdf.glsl"
#include "exposure.glsl"
#include "surfaces.glsl"
#include "tiles.glsl"
#include "simple_lamps.glsl"
#include "tile_pixel.glsl"

// A thread's pixels share the search for each lamp, and its reads.
const int PIXELS = 2, ROWS = TILE_SIZE / TILE_PARTS / PIXELS;

layout(local_size_x = TILE_SIZE, local_size_y = ROWS) in;

readonly buffer Lights { Light lights[]; };
readonly buffer TileLights { uint tileLights[]; };
uniform sampler2D dfg;
layout(rgba16f) uniform writeonly image2D simpleLampLight; // Pre-exposed radiance.

struct Receiver {
    vec3 p, n, v; // The normal is zero if it takes no simple lamps.
    float NoV, a2;
    float masking;   // Smith's term for the eye.
    vec2 shadowing;  // The square of N·V times that for a lamp, as a line in (N·L)².
    vec3 diffuse, glossy, grazing;
};

Receiver receiverAt(ivec2 pixel) {
    float depth = fetchDepth(sceneDepth, pixel);
    Surface s = fetchSurface(pixel, 0u);
    vec3 position = viewPosition(pixel, depth), v = worldVector(viewToEye(position));
    float NoV = dot(s.normal, v), a2 = square(square(s.roughness)), NoV2 = square(clamp(NoV, 1e-3, 1.0));
    vec3 n = depth != 0.0 && takesSimpleLamps(s) ? s.normal : vec3(0.0);
    return Receiver(worldPoint(position), n, v, NoV, a2, sqrt(mix(a2, 1.0, NoV2)), NoV2 * vec2(a2, 1.0 - a2), vec3(0.0), vec3(0.0), vec3(0.0));
}

void addLamp(inout Receiver r, vec3 position, vec3 color, float inverseRange2) {
    vec3 toLight = position - r.p;
    float distance2 = fma(toLight.x, toLight.x, fma(toLight.y, toLight.y, fma(toLight.z, toLight.z, 1e-12)));
    float NoL = dot(toLight, r.n), window = 1.0 - square(distance2 * inverseRange2);
    if (min(NoL, window) <= 0.0) return;

    // With h = 1 + V·L, (N·H)² is (N·L + N·V)² / 2h, and (V·H)² is h / 2.
    float nearness = inversesqrt(distance2), h = 1.000001 + dot(toLight, r.v) * nearness;
    NoL *= nearness;
    float lux = window * square(nearness) * NoL, spread = h + 0.5 * (r.a2 - 1.0) * square(NoL + r.NoV);
    float lobe = lux * h * h / (spread * spread * (NoL * r.masking + sqrt(r.shadowing.x + r.shadowing.y * NoL * NoL)) + 1e-20);
    float edge = 1.0 - sqrt(0.5) * sqrt(abs(h));
    r.diffuse += color * lux, r.glossy += color * lobe, r.grazing += color * (lobe * edge * square(edge * edge));
}

void store(ivec2 pixel, Receiver r) {
    Surface s = fetchSurface(pixel, 0u);
    BRDF b = makeBRDF(dfg, s.baseColor, s.metallic, 0.16 * square(s.specular), s.roughness, r.NoV);
    vec3 radiance = (b.diffuse * r.diffuse + 0.5 * square(b.alpha) * (b.f0 * (r.glossy - r.grazing) + b.f90 * r.grazing)) / PI;
    if (inScene(pixel)) imageStore(simpleLampLight, pixel, vec4(forHalf(radiance * preExposure()), 0.0));
}

void main() {
    ivec2 pixel;
    if (!findPixel(CLASS_DEFAULT, pixel)) return;
    Receiver receivers[PIXELS];
    [[unroll]] for (int k = 0; k < PIXELS; k++) receivers[k] = receiverAt(pixel + ivec2(0, k * ROWS));

    uint firstWord = tileIndex(pixel / TILE_SIZE) * lightWords(), first = frame.firstSimple - frame.suns, kept = ~0u << first % 32u;
    for (uint word = first / 32u; word < lightWords(); word++, kept = ~0u) {
        for (uint bits = tileLights[firstWord + word] & kept; bits != 0u;) {
            uint bit = findMSB(bits), i = frame.suns + 32u * word + bit;
            bits ^= 1u << bit;
            vec3 position = lights[i].position, color = lights[i].color;
            float inverseRange2 = lights[i].inverseRange2;
            [[unroll]] for (int k = 0; k < PIXELS; k++) addLamp(receivers[k], position, color, inverseRange2);
        }
    }
    [[unroll]] for (int k = 0; k < PIXELS; k++) store(pixel + ivec2(0, k * ROWS), receivers[k]);
}
