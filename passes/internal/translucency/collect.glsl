// What both rasterisers do with a translucent fragment. The result does not depend on the order in
// which they come, and needs only 32-bit atomics. It follows material.glsl and types.glsl.
#include "counts.glsl"

layout(binding = 40) buffer LayerCounts { uint counts[]; };
layout(binding = 41) readonly buffer LayerLists { uint lists[]; };
layout(binding = 42) buffer LayerLimits { uint limits[]; }; // Only fragments with a greater key are kept.
layout(binding = 43) buffer LayerPool { uvec4 pool[]; };
layout(binding = 44) uniform sampler2D sceneDepth;

const float FAINTEST = 1.0 / 2048.0, OPAQUE = 254.5 / 255.0;

// Keys sort as depths do. They give up the smallest exponents for four low bits, in which surfaces in one plane differ.
uint keyOf(float depth) { return floatBitsToUint(max(depth, exp2(-30.0))) - floatBitsToUint(exp2(-31.0)) << 4; }

// Whether a fragment counts in this step, as far as its depth can tell.
bool isWanted(uint step, ivec2 pixel, float depth, vec2 slope) {
    if (step == STEP_SELECT && (counts[pixelIndex(pixel)] & OVERFLOWS) == 0u) return false;
    return depth + depthTolerance(depth, slope) >= texelFetch(sceneDepth, pixel, 0).r;
}

// Keeps the greatest keys in the last words of a pixel's places. Each takes the greater of two and hands
// on the lesser, so the greatest of those that fall off the end is the pixel's limit.
void select(uint index, uint key) {
    LayerList list = unpackList(lists[index]);
    for (uint i = list.first; i < list.end && key != 0u; i++) key = min(key, atomicMax(pool[i].w, key));
    if (key != 0u) atomicMax(limits[index], key);
}

// The fragment's alpha is that of its standard material's base colour.
void collect(uint step, ivec2 pixel, Fragment f, vec2 slope, uint m) {
    f.alpha = hasFlag(m, MATERIAL_CUSTOM_HOLES) ? 0.5 : coverageOf(m, f.alpha);
    if (!(f.alpha >= FAINTEST)) return;
    float opacity = f.alpha * (1.0 - materials.at[m].transmission);
    uint index = pixelIndex(pixel), key = keyOf(f.depth) | hashed(f.group * 0x9e3779b1u + f.firstIndex) & 15u;
    if (step == STEP_COUNT) {
        atomicAdd(counts[index], 1u);
        if (opacity >= OPAQUE) atomicMax(limits[index], keyOf(f.depth - depthTolerance(f.depth, slope)) - 1u);
    } else if (step == STEP_SELECT) {
        if (key > limits[index]) select(index, key);
    } else if (key > limits[index]) {
        LayerList list = unpackList(lists[index]);
        uint place = list.first + (atomicAdd(counts[index], 1u) & STORED);
        f.rest = packSlope(slope, f.depth);
        if (place < list.end) pool[place] = packFragment(f);
    } else if ((counts[index] & OVERFLOWS) != 0u && opticalDepthOf(counts[index]) < DEEPEST) {
        atomicAdd(counts[index], packOpticalDepth(-log(max(1.0 - opacity, exp(-DEEPEST)))));
    }
}
