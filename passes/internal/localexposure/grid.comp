#version 460
// Sums the stops of the pixels that are near a cell both in place and in luminance, with their weights.
#include "stops.glsl"

layout(local_size_x = 1, local_size_y = 1, local_size_z = 16) in; // A thread for each slice.

uniform sampler3D lastGrid;
layout(rgba16f) uniform writeonly image3D grid;

layout(push_constant) uniform Constants { float blend; };

const int SIDE = int(gl_WorkGroupSize.z); // The samples each way, over three cells.
const float BANDWIDTH = 1.0;              // In stops. A step of a few of these is an edge, which gets no halo.

shared vec2 samples[SIDE * SIDE];

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID), size = imageSize(grid);
    for (int x = 0; x < SIDE; x++) {
        vec2 offset = (vec2(x, cell.z) + 0.5) / SIDE * 2.0 - 1.0, tent = 1.0 - abs(offset);
        ivec2 pixel = clamp(ivec2((vec2(cell.xy) + 0.5 + 1.5 * offset) / vec2(size.xy) * vec2(frame.outputSize)), ivec2(0), frame.outputSize - 1);
        samples[cell.z * SIDE + x] = vec2(stopsOf(texelFetch(resolved, pixel, 0).rgb, size.z), tent.x * tent.y * (1.0 - fetchUnlit(resolvedUnlit, pixel)));
    }
    barrier();
    vec2 sum = vec2(0.0);
    for (int i = 0; i < SIDE * SIDE; i++) {
        float apart = (samples[i].x - float(cell.z) + 0.5 * float(size.z - 1)) / BANDWIDTH;
        sum += vec2(samples[i].x, 1.0) * samples[i].y * exp(-0.5 * apart * apart);
    }
    imageStore(grid, cell, vec4(mix(texelFetch(lastGrid, cell, 0).xy, sum, blend), 0.0, 0.0));
}
