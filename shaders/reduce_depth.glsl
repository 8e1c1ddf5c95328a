// Builds a depth pyramid in one dispatch, from the includer's farthestIn. Positive floats order as their bits do.
#include "pyramid.glsl"

const int SIDE = 1 << (PYRAMID_TILE - PYRAMID_BASE), SQUARE = 1 << PYRAMID_BASE;

layout(local_size_x = SIDE, local_size_y = SIDE) in;

buffer Pyramid { uint pyramid[]; }; // The levels that work groups share start full of ones.

uint farthestIn(ivec2 firstOfSquare);

shared uint farthest[SIDE][SIDE];

// Reduces one work group's tile of an image.
void reduceTile(ivec2 pixels, ivec2 tile) {
    ivec2 local = ivec2(gl_LocalInvocationID.xy), square = tile * SIDE + local;
    uint depth = farthestIn(square * SQUARE);

    for (int level = PYRAMID_BASE; level <= PYRAMID_TOP; level++) {
        int span = 1 << (level - PYRAMID_BASE), reach = span / 2;
        bool mine = ((local.x | local.y) & (span - 1)) == 0;
        if (level > PYRAMID_BASE && level <= PYRAMID_TILE) {
            barrier();
            if (mine) depth = min(min(depth, farthest[local.y][local.x + reach]), min(farthest[local.y + reach][local.x], farthest[local.y + reach][local.x + reach]));
        }
        ivec2 texel = square >> (level - PYRAMID_BASE), size = pyramidSize(pixels, level);
        if (mine) farthest[local.y][local.x] = depth;
        if (!mine || any(greaterThanEqual(texel, size))) continue;
        int at = pyramidStart(pixels, level) + texel.y * size.x + texel.x;
        if (level <= PYRAMID_TILE) pyramid[at] = depth;
        else atomicMin(pyramid[at], depth);
    }
}
