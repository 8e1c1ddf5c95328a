// Builds the depth pyramid in one dispatch, from depthAt. Positive floats order as their bits do.
#include "pyramid.glsl"

const int SIDE = 1 << (PYRAMID_TILE - PYRAMID_BASE), SQUARE = 1 << PYRAMID_BASE;

layout(local_size_x = SIDE, local_size_y = SIDE) in;

buffer Pyramid { uint pyramid[]; }; // The levels that work groups share start full of ones.

shared uint farthest[SIDE][SIDE];

void main() {
    ivec2 local = ivec2(gl_LocalInvocationID.xy), square = ivec2(gl_GlobalInvocationID.xy);
    uint depth = ~0u;
    for (int i = 0; i < SQUARE * SQUARE; i++) depth = min(depth, depthAt(min(square * SQUARE + ivec2(i % SQUARE, i / SQUARE), frame.sceneSize - 1)));

    for (int level = PYRAMID_BASE; level <= PYRAMID_TOP; level++) {
        int span = 1 << (level - PYRAMID_BASE), reach = span / 2;
        bool mine = ((local.x | local.y) & (span - 1)) == 0;
        if (level > PYRAMID_BASE && level <= PYRAMID_TILE) {
            barrier();
            if (mine) depth = min(min(depth, farthest[local.y][local.x + reach]), min(farthest[local.y + reach][local.x], farthest[local.y + reach][local.x + reach]));
        }
        ivec2 texel = square >> (level - PYRAMID_BASE), size = pyramidSize(level);
        if (mine) farthest[local.y][local.x] = depth;
        if (!mine || any(greaterThanEqual(texel, size))) continue;
        int at = pyramidStart(level) + texel.y * size.x + texel.x;
        if (level <= PYRAMID_TILE) pyramid[at] = depth;
        else atomicMin(pyramid[at], depth);
    }
}
