#version 460
// Empties the shadow maps that are about to be drawn. A thread takes a column of ROWS texels, and
// the maps lie one under another in the dispatch, each as tall as the largest.
#include "layout.glsl"

const int ROWS = 8;

layout(local_size_x = 64, local_size_y = 2) in;

readonly buffer CullViews { CullView cullViews[]; };
layout(r32ui) uniform writeonly uimage2D atlas;

layout(push_constant) uniform Constants { int largest; };

void main() {
    int y = int(gl_GlobalInvocationID.y) * ROWS, map = y / largest;
    ivec2 texel = ivec2(gl_GlobalInvocationID.x, y % largest);
    for (int i = 0; i < ROWS; i++, texel.y++) {
        if (all(lessThan(texel, cullViews[map].size))) imageStore(atlas, cullViews[map].origin + texel, uvec4(0u));
    }
}
