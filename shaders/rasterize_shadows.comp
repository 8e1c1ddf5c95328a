#version 460
#include "shadow_target.glsl"
#include "rasterize_clusters.glsl"
