#version 460
#include "frame.glsl"

layout(binding = 1) readonly buffer Visibility { uvec2 visibility[]; };

uint depthAt(ivec2 pixel) { return visibility[pixel.y * frame.sceneSize.x + pixel.x].y; }

#include "reduce_depth.glsl"
