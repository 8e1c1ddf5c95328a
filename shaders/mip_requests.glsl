// Counts the samples that each texture's levels get, so that the CPU can stream them.
//
// An image has MIP_BINS counts, for the levels around its first, which may not be the texture's.
// They are sums, so their order does not matter. The compute rasteriser's alpha test must not count:
// which hidden points it meets depends on timing.
#ifndef MIP_REQUESTS_GLSL
#define MIP_REQUESTS_GLSL
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#include "frame.glsl"
#include "textures.glsl"

layout(constant_id = STREAMED_CONSTANT) const bool STREAMED_TEXTURES = false;

layout(buffer_reference, buffer_reference_align = 4) restrict buffer MipCounts { uint at[]; };

// Each map is counted at one point in frame.mipPeriod. This returns the first whose turn it is.
uint firstCountedMap(vec3 position) {
    uvec3 bits = floatBitsToUint(position);
    return (hashed(bits.x ^ hashed(bits.y ^ hashed(bits.z))) + frame.sequence) & (frame.mipPeriod - 1u);
}

// dx and dy are the axes of a pixel's footprint, in texture coordinates.
void requestMip(uint index, vec2 dx, vec2 dy) {
    vec2 size = vec2(textureSize(textureAt(index), 0));
    float x = length(dx * size), y = length(dy * size), texels = max(min(x, y), max(x, y) / frame.anisotropy);
    float level = log2(max(texels, 1e-6)) + frame.mipBias + float(MIP_BIN_OF_TOP);
    if (level < float(MIP_BINS)) { // A NaN is not.
        level = max(level, 0.0);
        atomicAdd(MipCounts(frame.mipRequests).at[(index & 0xffffu) * MIP_BINS + uint(level)], uint(ceil(MIP_WEIGHTS * (1.0 - fract(level)))));
    }
}

#endif
