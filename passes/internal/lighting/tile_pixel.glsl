// A dispatch over the tiles of one class, with a work group for each.
layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

readonly buffer TileClasses { TileCount counts[CLASSES]; uint lists[]; };

// Returns false if the thread has none.
bool findPixel(uint tileClass, out ivec2 pixel) {
    uint place = gl_WorkGroupID.y * TILE_ROW + gl_WorkGroupID.x;
    if (place >= counts[tileClass].tiles) return false;
    uint tile = lists[place * CLASSES + tileClass];
    pixel = ivec2(tile & 0xffffu, tile >> 16) * TILE_SIZE + ivec2(gl_LocalInvocationID.xy);
    return inScene(pixel);
}
