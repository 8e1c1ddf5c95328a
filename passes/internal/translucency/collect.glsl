// What both rasterisers do with a translucent fragment. The result does not depend on the order in
// which they come, and needs only 32-bit atomics. It follows material.glsl and totals.glsl.
#include "counts.glsl"

layout(binding = 40) buffer LayerCounts { uint counts[]; };
layout(binding = 41) readonly buffer LayerLists { uint lists[]; };
layout(binding = 42) buffer LayerLimits { uint limits[]; }; // Only fragments with a greater key are kept.
layout(binding = 43) buffer LayerPool { uvec4 pool[]; };
layout(binding = 44) uniform sampler2D sceneDepth;

const float FAINTEST = 1.0 / 2048.0, OPAQUE = 0.9999;

// Keys sort as depths do. They give up the smallest exponents for four low bits, in which surfaces in one plane differ.
uint keyOf(float depth) { return floatBitsToUint(max(depth, exp2(-30.0))) - floatBitsToUint(exp2(-31.0)) << 4; }

// What a step needs to know of a pixel. It is read all at once, since the wait for memory is most of a fragment's time.
struct Pixel {
    uint index, count, list, limit;
    float opaqueDepth;
};

Pixel readPixel(uint step, ivec2 at) {
    Pixel p = Pixel(pixelIndex(at), 0u, 0u, 0u, texelFetch(sceneDepth, at, 0).r);
    if (step == STEP_COUNT) p.list = packList(evenStart(at, totals.evenShare), totals.evenShare);
    else p.list = lists[p.index], p.limit = limits[p.index];
    if (step == STEP_SELECT) p.count = counts[p.index];
    return p;
}

// Whether a fragment counts in this step, as far as its depth can tell.
bool isWanted(uint step, Pixel p, float depth, vec2 slope) {
    return depth > 0.0 && depth + depthTolerance(depth, slope) >= p.opaqueDepth && (step != STEP_SELECT || (p.count & OVERFLOWS) != 0u);
}

// Keeps the greatest keys in the last words of a pixel's places. Each takes the greater of two and hands
// on the lesser, so the greatest of those that fall off the end is the pixel's limit.
void select(uint index, LayerList list, uint key) {
    for (uint i = list.first; i < list.end && key != 0u; i += LAYER_STRIDE) key = min(key, atomicMax(pool[i].w, key));
    if (key != 0u) atomicMax(limits[index], key);
}

// The fragment's alpha is that of its standard material's base colour. Coverage is a stroke's, or 1.
void collect(uint step, Pixel p, Fragment f, vec2 slope, uint m, float coverage) {
    f.alpha = hasFlag(m, MATERIAL_CUSTOM_HOLES) ? 0.5 : coverageOf(m, f.alpha) * coverage;
    if (!(f.alpha >= FAINTEST)) return;
    float opacity = f.alpha * (1.0 - materials.at[m].transmission);
    uint index = p.index, key = ~0u;
    if (step != STEP_COUNT) key = keyOf(f.depth) | hashed(f.group * 0x9e3779b1u + f.firstIndex) & 15u;
    LayerList list = unpackList(p.list);
    if (step == STEP_SELECT) {
        if (key > p.limit) select(index, list, key);
    } else if (key > p.limit) {
        uint before = atomicAdd(counts[index], 1u), place = list.first + LAYER_STRIDE * (step == STEP_COUNT ? before : before & STORED);
        f.rest = packSlope(slope, f.depth);
        if (place < list.end) pool[place] = packFragment(f);
        if (step == STEP_COUNT && opacity >= OPAQUE) atomicMax(limits[index], keyOf(f.depth - depthTolerance(f.depth, slope)) - 1u);
    } else if ((counts[index] & OVERFLOWS) != 0u && opticalDepthOf(counts[index]) < DEEPEST) {
        atomicAdd(counts[index], packOpticalDepth(-log(max(1.0 - opacity, exp(-DEEPEST)))));
    }
}
