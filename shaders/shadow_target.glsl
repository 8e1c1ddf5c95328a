// Keeps the nearest depth in each texel of the shadow atlas.
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#include "frame.glsl"

const bool SHADOWS = true;

layout(binding = 40, r32ui) uniform uimage2D atlas;

bool isBehind(ivec2 pixel, float depth) { return floatBitsToUint(depth) <= imageLoad(atlas, pixel).r; }

void plot(ivec2 pixel, float depth, uint id) { imageAtomicMax(atlas, pixel, floatBitsToUint(depth)); }
