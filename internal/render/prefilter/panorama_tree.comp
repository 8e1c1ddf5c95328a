#version 460
// Projects a panorama onto a cube's first level, and builds the tree of that.
#include "tree.glsl"

layout(binding = 0, rgba16f) uniform writeonly imageCube mirror;
layout(binding = 2) uniform sampler2D panorama;

layout(push_constant) uniform Constants {
    uint samples, stride; // Consecutive Fibonacci numbers, which spread a lattice over a texel.
    float mostTaps;
};

// Near the poles, texels are so thin that they would slip between samples. So a sample is as wide as their spacing.
vec3 radianceFrom(vec3 d, float spacing) {
    float across = length(d.xz), width = spacing / (2.0 * PI * max(across, 1e-6));
    float taps = clamp(round(width * float(textureSize(panorama, 0).x)), 1.0, mostTaps);
    vec2 at = vec2(0.5 + atan(d.x, 1e-12 - d.z) / (2.0 * PI), atan(across, d.y) / PI);
    vec3 sum = vec3(0.0);
    for (float tap = 0.5; tap < taps; tap++) sum += textureLod(panorama, at + vec2(min(width, 1.0) * (tap / taps - 0.5), 0.0), 0.0).rgb;
    return sum / taps;
}

vec3 mirrorTexel(ivec3 texel, int size) {
    bool polar = mostTaps > 1.0 && texel.z / 2 == 1 && distance(vec2(texel.xy) + 0.5, vec2(size / 2)) < 3.0;
    uvec2 lattice = polar ? uvec2(144u, 89u) : uvec2(samples, stride);
    float n = float(lattice.x), spacing = 2.0 / (float(size) * sqrt(n));
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < lattice.x; i++) {
        vec2 at = vec2(texel.xy) + (vec2(i, i * lattice.y % lattice.x) + 0.5) / n;
        sum += radianceFrom(normalize(cubeDirection(texel.z, at / float(size))), spacing);
    }
    imageStore(mirror, texel, vec4(forHalf(sum / n), 1.0));
    return sum / n;
}

#include "build_tree.glsl"
