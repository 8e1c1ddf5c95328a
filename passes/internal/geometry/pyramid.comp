#version 460
#include "frame.glsl"

uniform sampler2D drawnDepth;

uint depthAt(ivec2 pixel) { return floatBitsToUint(abs(fetchDepth(drawnDepth, pixel))); }

#include "reduce_depth.glsl"
