// A dispatch over the tiles of one class. TILE_PARTS work groups share each, one under another.
readonly buffer TileClasses { TileCount counts[CLASSES]; uint lists[]; };

ivec2 tileOfGroup; // findPixel sets it.

// Finds the thread's place in its part of a tile. Returns false if it has none.
bool findPixel(uint tileClass, out ivec2 pixel) {
    uint place = gl_WorkGroupID.y * TILE_ROW + gl_WorkGroupID.x / TILE_PARTS;
    if (place >= counts[tileClass].tiles) return false;
    uint tile = lists[place * CLASSES + tileClass];
    tileOfGroup = ivec2(tile & 0xffffu, tile >> 16);
    pixel = tileOfGroup * TILE_SIZE + ivec2(gl_LocalInvocationID.xy + uvec2(0u, gl_WorkGroupID.x % TILE_PARTS * (TILE_SIZE / TILE_PARTS)));
    return inScene(pixel);
}
