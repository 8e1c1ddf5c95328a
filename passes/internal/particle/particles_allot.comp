#version 460
// Gives each tile room for its keys. If there is too little, every tile loses the same share.
#include "particles.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

buffer ParticleTiles PARTICLE_TILES;

layout(push_constant) uniform Constants { uint room; };

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, particleTiles()))) return;
    uint tile = particleTile(at), count = tiles[tile].count;
    if (count == 0u) return;
    if (keysWanted > room) count = uint(float(count) * 0.9999 * float(room) / float(keysWanted));
    uint first = min(atomicAdd(keysAllotted, count), room);
    tiles[tile] = TileBin(min(count, room - first), first, 0u);
}
