// Builds a depth pyramid in one dispatch, from the includer's farthestIn. Positive floats order as their bits do.
#include "pyramid.glsl"

const int SIDE = 1 << (PYRAMID_TILE - PYRAMID_BASE), SQUARE = 1 << PYRAMID_BASE;

layout(local_size_x = SIDE, local_size_y = SIDE) in;

buffer Pyramid { uint pyramid[]; }; // The levels that work groups share start full of ones.

uint farthestIn(ivec2 firstOfSquare);

const int BLOCKS = SIDE / 4; // Across a tile. A block is 4×4 squares, and a tile 4×4 blocks.

shared uint farthest[SIDE * SIDE + BLOCKS * BLOCKS]; // In each square, and then in each block.

void store(ivec2 pixels, int level, ivec2 texel, uint depth) {
    ivec2 size = pyramidSize(pixels, level);
    int at = pyramidStart(pixels, level) + texel.y * size.x + texel.x;
    if (any(greaterThanEqual(texel, size))) return;
    if (level <= PYRAMID_TILE) pyramid[at] = depth;
    else atomicMin(pyramid[at], depth);
}

// Makes a texel of some level, and the four under it, from 4×4 of the shared depths.
uint reduceTwice(ivec2 pixels, int level, ivec2 texel, int first, int row) {
    uint whole = ~0u;
    for (int i = 0; i < 4; i++) {
        int at = first + 2 * (i & 1) + 2 * row * (i >> 1);
        uint depth = min(min(farthest[at], farthest[at + 1]), min(farthest[at + row], farthest[at + row + 1]));
        store(pixels, level - 1, 2 * texel + ivec2(i & 1, i >> 1), depth);
        whole = min(whole, depth);
    }
    store(pixels, level, texel, whole);
    return whole;
}

// Reduces one work group's tile of an image.
void reduceTile(ivec2 pixels, ivec2 tile) {
    int thread = int(gl_LocalInvocationIndex);
    ivec2 square = tile * SIDE + ivec2(gl_LocalInvocationID.xy), block = ivec2(thread % BLOCKS, thread / BLOCKS);
    uint depth = farthestIn(square * SQUARE);
    store(pixels, PYRAMID_BASE, square, farthest[thread] = depth);
    barrier();
    if (thread < BLOCKS * BLOCKS) farthest[SIDE * SIDE + thread] = reduceTwice(pixels, PYRAMID_BASE + 2, tile * BLOCKS + block, 4 * (block.y * SIDE + block.x), SIDE);
    barrier();
    if (thread != 0) return;
    depth = reduceTwice(pixels, PYRAMID_TILE, tile, SIDE * SIDE, BLOCKS);
    for (int level = PYRAMID_TILE + 1; level <= PYRAMID_TOP; level++) store(pixels, level, tile >> level - PYRAMID_TILE, depth);
}
