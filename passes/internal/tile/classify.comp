#version 460
// Finds the shading models and the depths in each tile, and lists the tiles by lighting class.
#include "tiles.glsl"
#include "gbuffer.glsl"

// Each thread takes 2×2 pixels.
layout(local_size_x = TILE_SIZE / 2, local_size_y = TILE_SIZE / 2) in;

uniform sampler2D sceneDepth;
uniform sampler2D gbufferA;
uniform sampler2D gbufferB;
writeonly buffer Tiles { Tile tiles[]; };
buffer TileClasses { TileCount counts[CLASSES]; uint lists[]; };
layout(r32f) uniform writeonly image2D sparseDepth;

const uint SKY = 1u << 31;

shared uint models, nearest, farthest, slices; // Positive floats order as their bits do.

uint classOf(uint models) {
    if (!enabled(FEATURE_TILE_CLASSES)) return CLASS_ANY;
    if (models == SKY) return CLASS_SKY;
    if (models == 1u << MODEL_HAIR) return CLASS_HAIR;
    if ((models & ~SKY) == 1u << MODEL_DEFAULT) return CLASS_DEFAULT;
    return CLASS_ANY;
}

void main() {
    if (gl_LocalInvocationIndex == 0u) models = 0u, nearest = ~0u, farthest = 0u, slices = 0u;
    barrier();

    float origin = min(frame.near, 0.0), distances[4]; // An orthographic view may begin behind the eye.
    uint mine = 0u, low = ~0u, high = 0u;
    for (int i = 0; i < 4; i++) {
        ivec2 pixel = 2 * ivec2(gl_GlobalInvocationID.xy) + ivec2(i & 1, i >> 1);
        float depth = fetchDepth(sceneDepth, pixel);
        if (i == 0 && pixel % SPARSE_STEP == ivec2(0) && inScene(pixel)) imageStore(sparseDepth, pixel / SPARSE_STEP, vec4(depth));
        distances[i] = -1.0;
        if (depth == 0.0) {
            mine |= SKY;
            continue;
        }
        vec4 a = fetchScene(gbufferA, pixel), b = fetchScene(gbufferB, pixel);
        mine |= 1u << (unpackModel(a, b) | unpackMask(a, b) & HAS_LOBES);
        distances[i] = max(viewDistance(depth) - origin, 0.0);
        low = min(low, floatBitsToUint(distances[i]));
        high = max(high, floatBitsToUint(distances[i]));
    }
    atomicOr(models, mine);
    atomicMin(nearest, low);
    atomicMax(farthest, high);
    barrier();

    Tile tile = Tile(uintBitsToFloat(nearest), uintBitsToFloat(farthest), 0u, classOf(models), 0u);
    for (int i = 0; i < 4; i++) {
        if (distances[i] >= 0.0) tile.slices |= 1u << depthSlice(tile, distances[i]);
    }
    atomicOr(slices, tile.slices);
    barrier();

    if (gl_LocalInvocationIndex != 0u) return;
    tile.slices = slices, tile.near += origin, tile.far += origin;
    if ((models & SKY) != 0u) tile.open = 1u;
    tiles[tileIndex(ivec2(gl_WorkGroupID.xy))] = tile;
    uint place = atomicAdd(counts[tile.lighting].tiles, 1u);
    lists[place * CLASSES + tile.lighting] = gl_WorkGroupID.x | gl_WorkGroupID.y << 16;
    if (place < TILE_ROW) atomicAdd(counts[tile.lighting].groupsX, TILE_PARTS);
    if (place % TILE_ROW == 0u) atomicAdd(counts[tile.lighting].groupsY, 1u);
    if (place == 0u) counts[tile.lighting].groupsZ = 1u;
}
