#version 460
// Builds the tree of a cube's first level.
#include "tree.glsl"

layout(binding = 0, rgba16f) uniform readonly imageCube mirror;

vec3 mirrorTexel(ivec3 texel, int size) { return finite(imageLoad(mirror, texel).rgb); }

#include "build_tree.glsl"
