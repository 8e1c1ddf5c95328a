#version 460
// Gives each tile the longest motion and the widest near circle of those that can reach into it.
#include "frame.glsl"
#include "types.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D tileBlurs;
layout(rgba16f) uniform writeonly image2D reaching;

layout(push_constant) uniform Constants { Lens lens; };

void main() {
    ivec2 tile = ivec2(gl_GlobalInvocationID.xy), size = imageSize(reaching);
    if (any(greaterThanEqual(tile, size))) return;
    int reach = int(ceil(lens.widestBlur / TILE_SIZE));
    vec4 most = vec4(0.0);
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach; x <= reach; x++) {
            vec4 there = texelFetch(tileBlurs, clamp(tile + ivec2(x, y), ivec2(0), size - 1), 0);
            float gap = length(vec2(max(abs(ivec2(x, y)) - 1, 0))) * TILE_SIZE;
            if (length(there.xy) > max(length(most.xy), gap)) most.xy = there.xy;
            if (there.w > max(most.w, gap)) most.w = there.w;
        }
    }
    imageStore(reaching, tile, most);
}
