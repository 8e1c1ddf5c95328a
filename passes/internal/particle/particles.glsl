// What the passes that draw particles share. They work in tiles of the output.
#include "frame.glsl"
#include "types.glsl"

#define PARTICLE_TILES { uint keysWanted, keysAllotted, largeCount; TileBin tiles[]; }

// A splat whose box covers more tiles than this is binned by a whole work group.
const int MOST_TILES_OF_A_THREAD = 12;

ivec2 particleTiles() { return (frame.outputSize + PARTICLE_TILE_SIZE - 1) / PARTICLE_TILE_SIZE; }
uint particleTile(ivec2 tile) { return tile.y * particleTiles().x + tile.x; }

// The first tile of a splat's box, and the size of that.
ivec4 tilesUnder(Splat s) {
    vec2 limit = vec2(particleTiles());
    ivec2 first = ivec2(clamp((min(s.head, s.tail) - s.radius) / PARTICLE_TILE_SIZE, vec2(0.0), limit));
    return ivec4(first, ivec2(clamp((max(s.head, s.tail) + s.radius) / PARTICLE_TILE_SIZE + 1.0, vec2(0.0), limit)) - first);
}

// The square of a point's distance from a splat's spine, and how far toward the tail it is nearest.
float fromSpine(Splat s, vec2 point, out float along) {
    vec2 spine = s.tail - s.head, offset = point - s.head;
    along = saturate(dot(offset, spine) / max(dot(spine, spine), 1e-6));
    offset -= spine * along;
    return dot(offset, offset);
}
