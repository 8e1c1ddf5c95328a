#version 460
// Finds the kinds of fluid that each tile may show, trails included, and lists the tiles by that permutation.
#include "fluids.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

uniform sampler2D sceneDepth;
writeonly buffer FluidPermutations { uint permutations[]; };
buffer PermutationCounts { TileCount counts[FLUID_PERMUTATIONS]; };
writeonly buffer PermutationLists { uint lists[]; }; // The permutations take turns.

layout(push_constant) uniform Constants { uint planeCount; };

shared uint allTrails;

void main() {
    if (gl_LocalInvocationIndex == 0u) allTrails = 0u;
    barrier();

    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    float depth = fetchDepth(sceneDepth, pixel);
    uint trails = 0u;
    for (uint i = 0u; i < planeCount; i++) {
        vec2 at;
        if (hitPlane(planes[i], pixel, at) > depth && inScene(pixel)) {
            for (int n = 0; n < 9; n++) trails |= cells[cellNear(planes[i], at, n % 3 - 1, n / 3 - 1)].trails;
        }
    }
    if (trails != 0u) atomicOr(allTrails, trails);
    barrier();

    if (gl_LocalInvocationIndex != 0u) return;
    uint kinds = 0u;
    for (int kind = 0; kind < FLUID_KINDS; kind++) kinds |= min(trailOf(allTrails, kind), 1u) << kind;
    if (kinds != 0u && !enabled(FEATURE_TILE_CLASSES)) kinds = FLUID_PERMUTATIONS - 1;
    permutations[tileIndex(ivec2(gl_WorkGroupID.xy))] = kinds;
    if (kinds == 0u) return;
    uint place = atomicAdd(counts[kinds].tiles, 1u);
    lists[place * FLUID_PERMUTATIONS + kinds] = gl_WorkGroupID.x | gl_WorkGroupID.y << 16;
    if (place < TILE_ROW) atomicAdd(counts[kinds].groupsX, 1u);
    if (place % TILE_ROW == 0u) atomicAdd(counts[kinds].groupsY, 1u);
    if (place == 0u) counts[kinds].groupsZ = 1u;
}
