// Each of the output's pixels has the colour of an outline, and the bits of the share of it that such a node covers.
#include "frame.glsl"

const int TILE = 8;

layout(local_size_x = TILE, local_size_y = TILE) in;

int outputIndex(ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), frame.outputSize - 1);
    return pixel.y * frame.outputSize.x + pixel.x;
}

int outlineTile(ivec2 tile) {
    ivec2 tiles = (frame.outputSize + TILE - 1) / TILE;
    tile = clamp(tile, ivec2(0), tiles - 1);
    return tile.y * tiles.x + tile.x;
}
