#version 460
#include "frame.glsl"

uniform sampler2D sceneDepth;

uint depthAt(ivec2 pixel) { return floatBitsToUint(abs(fetchDepth(sceneDepth, pixel))); }

#include "reduce_depth.glsl"
