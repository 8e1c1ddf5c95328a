#version 460
#include "shadow_target.glsl"
#include "raster_tiles.glsl"
