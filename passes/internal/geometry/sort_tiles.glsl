// Sorts tiles by the batches that are seen in them, in three steps: each tile counts itself in its
// batches, each batch takes a range of the list, and each tile writes itself there. The first also
// stores what the includer's triangleAt finds, which is then in one form for both rasterisers.
#include "tiles.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(constant_id = 0) const uint STEP = 0u;

buffer BatchRanges { uint listed; BatchTiles ranges[]; };
// A row with each tile's number of batches, then a row with the first batch of each and its rank in that, and so on.
buffer Finds { uvec2 finds[]; };
writeonly buffer BatchTileList { uint list[]; };
layout(r32f) uniform writeonly image2D sceneDepth;
layout(rg32ui) uniform writeonly uimage2D triangles;

layout(push_constant) uniform Constants { uint batchCount; };

const uint THREADS = TILE_SIZE * TILE_SIZE, NONE = ~0u;

shared uint seen[THREADS], candidates[THREADS], candidateCount, found;

uint tileCount() { return sceneTiles().x * sceneTiles().y; }

// Returns the pixel's cluster group.
uint unpackPixel(ivec2 pixel) {
    float depth;
    uvec2 triangle = triangleAt(pixel, depth);
    imageStore(sceneDepth, pixel, vec4(depth));
    imageStore(triangles, pixel, triangle.xyxy);
    return triangle.x;
}

void countTile() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    uint thread = gl_LocalInvocationIndex, tile = tileIndex(ivec2(gl_WorkGroupID.xy)), group = inScene(pixel) ? unpackPixel(pixel) : NO_GROUP;
    uint batch = groups.at[group != NO_GROUP ? group : 0u].batch;
    if (group == NO_GROUP) batch = NONE;
    seen[thread] = batch;
    if (thread == 0u) candidateCount = found = 0u;
    barrier();

    // Only a pixel unlike those to its left and above can be its batch's first. Few are, so they compare notes.
    bool first = batch != NONE && (thread < 1u || seen[thread - 1u] != batch) && (thread < TILE_SIZE || seen[thread - TILE_SIZE] != batch);
    uint place = first ? atomicAdd(candidateCount, 1u) : 0u;
    if (first) candidates[place] = batch;
    barrier();
    for (uint i = 0u; i < place && first; i++) first = candidates[i] != batch;
    if (first) finds[(atomicAdd(found, 1u) + 1u) * tileCount() + tile] = uvec2(batch, atomicAdd(ranges[batch].tiles, 1u));
    barrier();
    if (thread == 0u) finds[tile].x = found;
}

// Four work groups share a tile, so that those whose quarter holds none of the batch end at once.
void takeRange(uint batch) {
    uint tiles = ranges[batch].tiles;
    if (tiles != 0u) ranges[batch] = BatchTiles(4u, min(tiles, 65535u), 1u, tiles, atomicAdd(listed, tiles));
}

void listTile(uint tile) {
    for (uint i = 1u; i <= finds[tile].x; i++) {
        uvec2 find = finds[i * tileCount() + tile];
        list[ranges[find.x].first + find.y] = tile % sceneTiles().x | tile / sceneTiles().x << 16;
    }
}

void main() {
    uint item = gl_WorkGroupID.x * THREADS + gl_LocalInvocationIndex;
    if (STEP == 0u) countTile();
    if (STEP == 1u && item < batchCount) takeRange(item);
    if (STEP == 2u && item < tileCount()) listTile(item);
}
