#version 460
// Marks the lights that reach a surface in each tile.
#include "tiles.glsl"

// A thread takes one word of one tile, and the dispatch has a layer for each word.
const int SIDE = 8;

layout(local_size_x = SIDE, local_size_y = SIDE) in;

// Set to mark all that lie in front of the tile's surfaces too, where translucent ones may be.
layout(constant_id = 0) const bool IN_FRONT = false;

readonly buffer Lights { Light lights[]; };
readonly buffer Tiles { Tile tiles[]; };
writeonly buffer TileLights { uint tileLights[]; };

shared uint nearest, farthest, candidates; // Of the work group's tiles. Positive floats order as their bits do.

// What lies behind a square of tiles, between two distances.
struct Cell {
    vec4 sides, slant; // Its four sides, as planes that face inward.
    vec3 boxMin, boxMax;
};

Cell cellOf(ivec2 first, int tilesAcross, float near, float far) {
    vec2 low = vec2(first * TILE_SIZE), high = low + float(tilesAcross * TILE_SIZE);
    vec2 lowAtOne = viewPoint(vec2(low.x, high.y), 1.0).xy, highAtOne = viewPoint(vec2(high.x, low.y), 1.0).xy;
    vec4 sides = vec4(lowAtOne, highAtOne);
    vec2 reach = orthographic() ? vec2(1.0) : vec2(near, far);
    return Cell(sides, orthographic() ? vec4(1.0) : inversesqrt(1.0 + sides * sides),
        vec3(min(lowAtOne * reach.x, lowAtOne * reach.y), -far), vec3(max(highAtOne * reach.x, highAtOne * reach.y), -near));
}

bool touches(Cell cell, vec4 sphere) {
    vec3 gap = sphere.xyz - clamp(sphere.xyz, cell.boxMin, cell.boxMax);
    vec4 outside = (cell.sides * (orthographic() ? 1.0 : -sphere.z) - sphere.xyxy) * cell.slant * vec4(1.0, 1.0, -1.0, -1.0);
    return !(dot(gap, gap) > sphere.w * sphere.w || any(greaterThan(outside, vec4(sphere.w))));
}

void main() {
    uint word = gl_GlobalInvocationID.z, first = frame.suns + 32u * word, thread = gl_LocalInvocationIndex;
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    float origin = min(frame.near, 0.0); // An orthographic view may begin behind the eye.
    Tile tile = tiles[tileIndex(min(at, sceneTiles() - 1))];
    if (IN_FRONT) tile = Tile(origin, tile.open != 0u ? 1e12 : tile.far, ~0u, 0u, 0u);

    // Each light is first tested against all the work group's tiles at once.
    if (thread == 0u) nearest = floatBitsToUint(1e12), farthest = candidates = 0u;
    barrier();
    if (tile.slices != 0u) atomicMin(nearest, floatBitsToUint(abs(tile.near - origin))), atomicMax(farthest, floatBitsToUint(abs(tile.far - origin)));
    barrier();
    Cell whole = cellOf(ivec2(gl_WorkGroupID.xy) * SIDE, SIDE, origin + uintBitsToFloat(min(nearest, farthest)), origin + uintBitsToFloat(farthest));
    if (thread < min(frame.lights - first, 32u) && touches(whole, lights[min(first + thread, frame.lights - 1u)].viewSphere)) atomicOr(candidates, 1u << thread);
    barrier();

    Cell cell = cellOf(at, 1, tile.near, tile.far);
    uint bits = 0u;
    for (uint left = tile.slices != 0u ? candidates : 0u; left != 0u; left &= left - 1u) {
        vec4 sphere = lights[first + findLSB(left)].viewSphere;
        uint slices = (~0u << depthSlice(tile, -sphere.z - sphere.w)) & (~0u >> (31u - depthSlice(tile, -sphere.z + sphere.w)));
        if (touches(cell, sphere) && (slices & tile.slices) != 0u) bits |= left & -left;
    }
    if (all(lessThan(at, sceneTiles()))) tileLights[tileIndex(at) * lightWords() + word] = bits;
}
