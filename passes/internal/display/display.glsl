#ifndef DISPLAY_GLSL
#define DISPLAY_GLSL

#include "frame.glsl"
#include "types.glsl"

layout(push_constant) uniform Constants { Display display; };

#endif
