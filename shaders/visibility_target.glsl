// Keeps the nearest triangle in each pixel: its depth in the high half, and its ID in the low.
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#include "frame.glsl"

const bool SHADOWS = false;

layout(binding = 40) buffer VisibilityBuffer { uint64_t visibility[]; };

bool isBehind(ivec2 pixel, float depth) { return floatBitsToUint(depth) < uint(visibility[pixel.y * frame.sceneSize.x + pixel.x] >> 32); }

void plot(ivec2 pixel, float depth, uint id) {
    atomicMax(visibility[pixel.y * frame.sceneSize.x + pixel.x], packUint2x32(uvec2(id, floatBitsToUint(depth))));
}
