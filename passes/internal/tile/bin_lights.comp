#version 460
// Marks the lights that reach a surface in each tile.
#include "tiles.glsl"

// A thread takes one word of one tile. The dispatch has all the tiles in a row, and a row for each word.
layout(local_size_x = 64) in;

// Set to mark all that lie in front of the tile's surfaces too, where translucent ones may be.
layout(constant_id = 0) const bool IN_FRONT = false;

readonly buffer Lights { Light lights[]; };
readonly buffer Tiles { Tile tiles[]; };
writeonly buffer TileLights { uint tileLights[]; };

void main() {
    uint word = gl_GlobalInvocationID.y;
    ivec2 at = ivec2(gl_GlobalInvocationID.x % sceneTiles().x, gl_GlobalInvocationID.x / sceneTiles().x);
    if (any(greaterThanEqual(at, sceneTiles()))) return;
    Tile tile = tiles[tileIndex(at)];
    if (IN_FRONT) tile = Tile(min(frame.near, 0.0), tile.open != 0u ? 1e12 : tile.far, ~0u, 0u, 0u);

    // The tile's four sides, as planes that face inward, and the box around what lies between them.
    vec2 low = vec2(at * TILE_SIZE), high = low + TILE_SIZE;
    vec2 lowAtOne = viewPoint(vec2(low.x, high.y), 1.0).xy, highAtOne = viewPoint(vec2(high.x, low.y), 1.0).xy;
    vec4 sides = vec4(lowAtOne, highAtOne);
    vec4 slant = orthographic() ? vec4(1.0) : inversesqrt(1.0 + sides * sides);
    vec2 reach = orthographic() ? vec2(1.0) : vec2(tile.near, tile.far);
    vec3 boxMin = vec3(min(lowAtOne * reach.x, lowAtOne * reach.y), -tile.far);
    vec3 boxMax = vec3(max(highAtOne * reach.x, highAtOne * reach.y), -tile.near);

    uint bits = 0u, first = frame.suns + 32u * word;
    for (uint i = first; i < min(first + 32u, frame.lights) && tile.slices != 0u; i++) {
        vec4 sphere = lights[i].viewSphere;
        vec3 gap = sphere.xyz - clamp(sphere.xyz, boxMin, boxMax);
        if (dot(gap, gap) > sphere.w * sphere.w) continue;
        vec4 outside = (sides * (orthographic() ? 1.0 : -sphere.z) - sphere.xyxy) * slant * vec4(1.0, 1.0, -1.0, -1.0);
        if (any(greaterThan(outside, vec4(sphere.w)))) continue;
        uint slices = (~0u << depthSlice(tile, -sphere.z - sphere.w)) & (~0u >> (31u - depthSlice(tile, -sphere.z + sphere.w)));
        if ((slices & tile.slices) != 0u) bits |= 1u << (i - first);
    }
    tileLights[tileIndex(at) * lightWords() + word] = bits;
}
