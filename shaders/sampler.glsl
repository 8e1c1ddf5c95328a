// Pairs of Sobol's first two dimensions, each shuffled and Owen-scrambled by a hash (Burley, 2020).
#include "microfacet.glsl"

uint samplerSeed, samplerIndex;

// Only lower bits affect higher ones, so between two reversals this is an Owen scramble.
uint scrambled(uint x, uint seed) {
    x ^= x * 0x3d20adeau;
    x = (x + seed) * (seed >> 16 | 1u);
    x ^= x * 0x05526c56u;
    return bitfieldReverse(x ^ x * 0x53a22864u);
}

uint nextDimension() { return hashed(samplerSeed += 0x9e3779b9u); }
uint nextSeed() { return nextDimension() ^ hashed(samplerIndex); }

// Both numbers are at least 0, and under 1.
vec2 nextPair() {
    uint seed = nextDimension(), first = scrambled(bitfieldReverse(samplerIndex), seed), second = first;
    second ^= (second & 0xaaaaaaaau) >> 1, second ^= (second & 0xccccccccu) >> 2, second ^= (second & 0xf0f0f0f0u) >> 4;
    second ^= (second & 0xff00ff00u) >> 8, second ^= second >> 16;
    return vec2(uvec2(scrambled(first, hashed(seed)), scrambled(second, hashed(~seed))) >> 8) / 16777216.0;
}

// Says whether to take the latest of some things, by its share of their weights so far. The number stays uniform.
bool takes(float share, inout float u) {
    bool taken = u < share;
    u = min(taken ? u / share : (u - share) / (1.0 - share), 0.999999);
    return taken;
}

// By its cosine from n.
vec3 onHemisphere(vec3 n, vec2 u) { return basisAround(n) * vec3(onDisc(u), sqrt(1.0 - u.x)); }

// Starts the samples of a point of a grid, and returns the first. In each frame, every square of points
// covers the sample space evenly, and so does every point over a run of frames.
vec2 beginSamples(uvec2 point, uint clock) {
    point = (point | point << 8) & 0x00ff00ffu, point = (point | point << 4) & 0x0f0f0f0fu;
    point = (point | point << 2) & 0x33333333u, point = (point | point << 1) & 0x55555555u;
    samplerIndex = point.x | point.y << 1, samplerSeed = 0u;
    vec2 first = fract(nextPair() + vec2(clock * uvec2(3242174889u, 2447445413u) >> 8) / 16777216.0); // Roberts' R2 sequence.
    samplerSeed = hashed(clock);
    return first;
}
