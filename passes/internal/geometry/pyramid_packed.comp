#version 460
#include "frame.glsl"

readonly buffer VisibilityBuffer { uvec2 visibility[]; };

uint depthAt(ivec2 pixel) { return visibility[pixel.y * frame.sceneSize.x + pixel.x].y; }

#include "reduce_depth.glsl"
