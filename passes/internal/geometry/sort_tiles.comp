#version 460
// For the hardware's rasteriser.
#include "clusters.glsl"

uniform sampler2D drawnDepth;
uniform usampler2D drawnTriangles;

uvec2 triangleAt(ivec2 pixel, out float depth) {
    depth = fetchDepth(drawnDepth, pixel);
    return depth > 0.0 ? texelFetch(drawnTriangles, pixel, 0).xy : uvec2(NO_GROUP);
}

#include "sort_tiles.glsl"
