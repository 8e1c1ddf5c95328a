#ifndef TILES_GLSL
#define TILES_GLSL
#include "frame.glsl"

ivec2 sceneTiles() { return (frame.sceneSize + TILE_SIZE - 1) / TILE_SIZE; }
uint tileIndex(ivec2 tile) { return tile.y * sceneTiles().x + tile.x; }

// Which 32nd of a tile's range of distances holds this one.
uint depthSlice(Tile tile, float distance) {
    return uint(clamp(32.0 * (distance - tile.near) / max(tile.far - tile.near, 1e-6), 0.0, 31.0));
}

// Each tile has a bit for every point and spot light, in this many words.
uint lightWords() { return (frame.lights - frame.suns + 31u) / 32u; }

#endif
