// The translucent surfaces in each pixel, as lists in one pool. The rasterisers collect them as
// fragments, and shading turns each into a layer, in its place.
#ifndef LAYERS_GLSL
#define LAYERS_GLSL
#include "color.glsl"
#include "frame.glsl"

// A pixel's place in the buffers that have a word for each.
uint pixelIndex(ivec2 pixel) { return pixel.y * frame.sceneSize.x + pixel.x; }

// The part of the pool that a pixel has, nearest first. So many pixels of a row take turns in it, so
// that neighbours read and write whole lines of the cache.
struct LayerList {
    uint first, end;
};

const uint LAYER_STRIDE = 4u, LAYER_COUNT_BITS = 6u;

uint packList(uint first, uint count) { return first << LAYER_COUNT_BITS | count; }
LayerList unpackList(uint word) { return LayerList(word >> LAYER_COUNT_BITS, (word >> LAYER_COUNT_BITS) + LAYER_STRIDE * bitfieldExtract(word, 0, int(LAYER_COUNT_BITS))); }

struct Fragment {
    float depth;
    uint group, corners, firstIndex; // The triangle, line or point.
    float alpha;                     // To 8 bits, and a half for a custom material.
    uint rest;                       // The slope of its depth, or a tail.
};

// Whether it is strong enough to be picked or outlined.
bool isNoticed(Fragment f) { return f.alpha >= 0.1; }

// With FEATURE_SELECTIVE_LIGHTS, a texel of the front layer has its mesh's layers in the lowest bits of its normal.
vec4 withLayers(vec4 front, uint appearance) {
    front.x = uintBitsToFloat(floatBitsToUint(abs(front.x) < 1e-9 ? 1e-9 : front.x) & ~ALL_LAYERS | appearance & ALL_LAYERS);
    return front;
}

uint layersIn(vec4 front) { return floatBitsToUint(front.x) & ALL_LAYERS; }

// The last fragment of a list that is too short has the optical depth of all that had no room. No slope has those low bits.
uint packTail(float opticalDepth) { return packHalf2x16(vec2(0.0, opticalDepth)) | 0xffffu; }
float tailOf(Fragment f) { return (f.rest & 0xffffu) == 0xffffu ? unpackHalf2x16(f.rest).y : 0.0; }

uvec4 packFragment(Fragment f) { return uvec4(floatBitsToUint(f.depth), f.group << 10 | f.corners << 8 | uint(f.alpha * 255.0 + 0.5), f.firstIndex, f.rest); }
Fragment unpackFragment(uvec4 w) { return Fragment(uintBitsToFloat(w.x), w.y >> 10, w.y >> 8 & 3u, w.z, float(w.y & 255u) / 255.0, w.w); }

// A pixel shows light + (1 - opacity) times what is behind.
struct Layer {
    vec3 light, opacity; // The light is pre-exposed.
    float distance;
    float unlit; // The coverage that unlit.glsl explains.
    vec2 offset; // How far refraction moves what is behind, in pixels.
    float blur;  // From 0 to 1.
    float dispersion; // The share of the offset by which blue goes further, and red less far.
};

// The distance is stored negated, which tells a layer from a fragment. One with an offset is never
// unlit, so its dispersion takes that byte.
uvec4 packLayer(Layer l) {
    uint offset = packHalf2x16(clamp(l.offset, -BRIGHTEST, BRIGHTEST));
    uint first = packHalf2x16(vec2(0.0, -clamp(l.distance, 1e-4, BRIGHTEST))) | packUnorm4x8(vec4(offset != 0u ? sqrt(l.dispersion) : l.unlit, sqrt(l.blur), 0.0, 0.0));
    return uvec4(first, packSharedExponent(l.light), packSharedExponent(l.opacity), offset);
}

bool isShaded(uvec4 w) { return int(w.x) < 0; }

Layer unpackLayer(uvec4 w) {
    vec2 shares = unpackUnorm4x8(w.x).xy;
    float unlit = w.w != 0u ? 0.0 : shares.x;
    return Layer(unpackSharedExponent(w.y), unpackSharedExponent(w.z), -unpackHalf2x16(w.x).y, unlit, unpackHalf2x16(w.w), square(shares.y), square(shares.x - unlit));
}

// The radius of a blur of 1, in pixels.
vec2 widestBlur() { return 0.24 * abs(pixelsPerMetre(1.0) * frame.unproject.y); }

// In the images of translucent motion, a pixel that moves as the G-buffer says.
const float NO_MOTION = 32768.0;

#endif
