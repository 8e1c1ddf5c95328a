#version 460
// Finds the tiles that each splat touches: once to count them, and again to file its key in each.
#include "particles.glsl"

layout(local_size_x = 64) in;

readonly buffer Splats { Splat splats[]; };
readonly buffer Large { uint large[]; };
buffer ParticleTiles PARTICLE_TILES;
buffer Keys { uint keys[]; };

// One pipeline does both, so that they find exactly the same tiles.
layout(push_constant) uniform Constants { uint spriteCount, filing; };

// Keys sort from near to far, in steps of 0.3% between 6 cm and 4 km.
uint keyOf(uint i, Splat s) {
    float octaves = log2(max(s.distances.x - min(frame.near, 0.0), 0.0625)) + 4.0;
    return uint(clamp(256.0 * octaves, 0.0, 4095.0)) << SPRITE_BITS | i;
}

// Visits every stride-th tile of a splat's box, and returns how many of those it touches.
uint bin(uint i, Splat s, ivec4 box, int first, int stride) {
    uint touched = 0u, key = keyOf(i, s);
    for (int k = first; k < box.z * box.w; k += stride) {
        ivec2 at = box.xy + ivec2(k % box.z, k / box.z);
        float along;
        if (fromSpine(s, (vec2(at) + 0.5) * PARTICLE_TILE_SIZE, along) > square(s.radius + 0.7072 * (PARTICLE_TILE_SIZE - 1))) continue;
        uint tile = particleTile(at);
        touched++;
        if (filing == 0u) {
            atomicAdd(tiles[tile].count, 1u);
        } else {
            uint place = atomicAdd(tiles[tile].filled, 1u);
            if (place < tiles[tile].count) keys[tiles[tile].first + place] = key;
        }
    }
    return touched;
}

void main() {
    uint i = gl_GlobalInvocationID.x, touched = 0u;
    if (i < spriteCount && splats[i].radius > 0.0) {
        ivec4 box = tilesUnder(splats[i]);
        if (box.z * box.w <= MOST_TILES_OF_A_THREAD) touched = bin(i, splats[i], box, 0, 1);
    }
    for (uint k = gl_WorkGroupID.x; k < largeCount; k += gl_NumWorkGroups.x) {
        Splat s = splats[large[k]];
        touched += bin(large[k], s, tilesUnder(s), int(gl_LocalInvocationIndex), int(gl_WorkGroupSize.x));
    }
    // The sum stops growing long before it could wrap.
    if (filing == 0u && touched > 0u && keysWanted < 1u << 30) atomicAdd(keysWanted, touched);
}
