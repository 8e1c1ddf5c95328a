#version 460
#include "visibility_target.glsl"
#include "raster_tiles.glsl"
