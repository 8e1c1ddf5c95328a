#version 460
#include "frame.glsl"

layout(binding = 1) uniform sampler2D sceneDepth;

uint depthAt(ivec2 pixel) { return floatBitsToUint(abs(fetchDepth(sceneDepth, pixel))); }

#include "reduce_depth.glsl"
