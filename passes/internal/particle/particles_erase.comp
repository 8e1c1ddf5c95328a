#version 460
// Puts back what particles were drawn over.
#include "particles.glsl"

layout(local_size_x = PARTICLE_TILE_SIZE, local_size_y = PARTICLE_TILE_SIZE) in;

readonly buffer ParticleTiles PARTICLE_TILES;
uniform sampler2D underneath;
layout(rgba16f) uniform image2D resolved;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    TileBin tile = tiles[particleTile(ivec2(gl_WorkGroupID.xy))];
    if (min(tile.count, tile.filled) > 0u && inOutput(pixel)) imageStore(resolved, pixel, texelFetch(underneath, pixel, 0));
}
