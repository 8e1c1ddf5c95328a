#version 460
// Puts back what particles were drawn over.
#include "particles.glsl"

layout(local_size_x = PARTICLE_TILE_SIZE, local_size_y = PARTICLE_TILE_SIZE) in;

layout(binding = 1) readonly buffer Tiles PARTICLE_TILES;
layout(binding = 2) uniform sampler2D underneath;
layout(binding = 3, rgba16f) uniform image2D color;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ParticleTile tile = tiles[particleTile(ivec2(gl_WorkGroupID.xy))];
    if (min(tile.count, tile.filled) > 0u && inOutput(pixel)) imageStore(color, pixel, texelFetch(underneath, pixel, 0));
}
