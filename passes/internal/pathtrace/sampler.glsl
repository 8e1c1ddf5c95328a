// Pairs of Sobol's first two dimensions, each shuffled and Owen-scrambled by a hash (Burley, 2020).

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

vec2 onDisc(vec2 u) { return sqrt(u.x) * vec2(cos(2.0 * PI * u.y), sin(2.0 * PI * u.y)); }
