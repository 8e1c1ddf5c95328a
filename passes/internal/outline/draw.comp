#version 460
// Widens the coverage by a disc, and lays what that adds under the UI.
#include "coverage.glsl"

readonly buffer OutlineCoverage { uvec2 coverage[]; };
readonly buffer OutlineTiles { uint tiles[]; };
layout(rgba8) uniform image2D ui; // Premultiplied sRGB.

layout(push_constant) uniform Constants {
    ivec4 uiBounds;
    float width; // In pixels, up to TILE.
};

// Gathering has spread an edge over two pixels, and this takes it back to one.
float sharpened(uint share) { return saturate(2.0 * uintBitsToFloat(share) - 0.5); }

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inOutput(pixel)) return;
    uint isNear = 0u, color = 0u;
    for (int i = 0; i < 9; i++) isNear |= tiles[outlineTile(pixel / TILE + ivec2(i % 3, i / 3) - 1)];
    float own = sharpened(coverage[outputIndex(pixel)].y), widened = 0.0;
    int reach = isNear != 0u && own < 1.0 ? int(ceil(width)) : 0;
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach; x <= reach; x++) {
            uvec2 other = coverage[outputIndex(pixel + ivec2(x, y))];
            float share = sharpened(other.y) * saturate(width + 1.0 - length(vec2(x, y)));
            if (share > widened) widened = share, color = other.x;
        }
    }
    pixel += frame.corner;
    vec4 line = unpackUnorm4x8(color), over = within(uiBounds, pixel) ? imageLoad(ui, pixel) : vec4(0.0);
    imageStore(ui, pixel, over + (1.0 - over.a) * vec4(line.rgb, 1.0) * line.a * (widened - own));
}
