#version 460
#include "visibility_target.glsl"
#include "rasterize_clusters.glsl"
