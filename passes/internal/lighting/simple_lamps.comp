#version 460
// Sums bare points of light that cast no shadows, as directLight would. A pixel may have hundreds, so they
// get a loop with one branch, in a shader with few enough registers to hide its waits.
#include "brdf.glsl"
#include "exposure.glsl"
#include "surfaces.glsl"
#include "tiles.glsl"
#include "simple_lamps.glsl"
#include "tile_pixel.glsl"

readonly buffer Lights { Light lights[]; };
readonly buffer TileLights { uint tileLights[]; };
uniform sampler2D dfg;
layout(rgba16f) uniform writeonly image2D simpleLampLight; // Pre-exposed radiance.

void main() {
    ivec2 pixel;
    if (!findPixel(CLASS_DEFAULT, pixel)) return;
    float depth = fetchDepth(sceneDepth, pixel);
    Surface s = fetchSurface(pixel, 0u);
    if (depth == 0.0 || !takesSimpleLamps(s)) return;

    vec3 position = viewPosition(pixel, depth), p = worldPoint(position), v = worldVector(viewToEye(position));
    float NoV = dot(s.normal, v);
    BRDF b = makeBRDF(dfg, s.baseColor, s.metallic, 0.16 * square(s.specular), s.roughness, NoV);
    float a2 = square(b.alpha), masking = sqrt(mix(a2, 1.0, square(b.NoV)));

    vec3 diffuse = vec3(0.0), glossy = vec3(0.0), grazing = vec3(0.0);
    uint firstWord = tileIndex(pixel / TILE_SIZE) * lightWords(), first = frame.firstSimple - frame.suns, kept = ~0u << first % 32u;
    for (uint word = first / 32u; word < lightWords(); word++, kept = ~0u) {
        for (uint bits = tileLights[firstWord + word] & kept; bits != 0u; bits &= bits - 1u) {
            uint i = frame.suns + 32u * word + findLSB(bits);
            vec3 toLight = lights[i].position - p, color = lights[i].color;
            float distance2 = max(dot(toLight, toLight), 1e-8), NoL = dot(toLight, s.normal), window = 1.0 - square(distance2 * lights[i].inverseRange2);
            if (min(NoL, window) <= 0.0) continue;

            float nearness = inversesqrt(distance2), length2 = max(2.0 + 2.0 * dot(toLight, v) * nearness, 1e-6), toHalf = inversesqrt(length2);
            NoL *= nearness;
            float NoH = saturate((NoL + NoV) * toHalf), VoH = 0.5 * length2 * toHalf, lux = window * square(nearness) * NoL;
            float lobe = lux / (square(1.0 + (a2 - 1.0) * NoH * NoH) * (NoL * masking + b.NoV * sqrt(a2 + (1.0 - a2) * NoL * NoL)));
            diffuse += color * lux, glossy += color * lobe, grazing += color * (lobe * schlickWeight(VoH));
        }
    }
    vec3 radiance = (b.diffuse * diffuse + 0.5 * a2 * (b.f0 * (glossy - grazing) + b.f90 * grazing)) / PI;
    imageStore(simpleLampLight, pixel, vec4(forHalf(radiance * preExposure()), 0.0));
}
