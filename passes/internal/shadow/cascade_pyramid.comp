#version 460
// Reduces the cascades that are being drawn to a depth pyramid of the atlas. The dispatch has a layer for each map that is due.
#include "reduce_depth.glsl"

readonly buffer CullViews { CullView cullViews[]; };
uniform sampler2D drawnDepth;

layout(push_constant) uniform Constants { ivec2 cascadeArea; };

ivec4 window; // It holds all of a square or none.
mat3x4 sides; // How far inside each a texel is, by its x, its y and 1.

bool isInside(vec2 texel, float margin) { return all(greaterThan(sides * vec3(texel, 1.0), vec4(margin))); }

// A texel that nothing reads is not drawn, and hides whatever lies there.
uint farthestIn(ivec2 first) {
    const float ROUNDING = 0.125;
    vec2 middle = vec2(first) + 0.5 * (SQUARE - 1), perTexel = 1.0 / vec2(textureSize(drawnDepth, 0));
    if (!within(window, first) || !isInside(middle, -SQUARE)) return floatBitsToUint(1.0);
    vec4 farthest = vec4(1.0);
    bool whole = isInside(middle, SQUARE);
    for (int i = 0; i < 4; i++) {
        vec2 texel = vec2(first + 2 * ivec2(i % 2, i / 2));
        vec4 depths = abs(textureGather(drawnDepth, (texel + 1.0) * perTexel));
        for (int k = 0; k < 4 && !whole; k++) depths[k] = isInside(texel + vec2(k == 1 || k == 2, k < 2), ROUNDING) ? depths[k] : 1.0;
        farthest = min(farthest, depths);
    }
    return floatBitsToUint(min(min(farthest.x, farthest.y), min(farthest.z, farthest.w)));
}

void main() {
    CullView view = cullViews[gl_WorkGroupID.z];
    window = ivec4(view.origin, view.origin + view.size);
    ivec2 tile = (view.origin >> PYRAMID_TILE) + ivec2(gl_WorkGroupID.xy);
    if ((view.flags & CULL_OCCLUDES) == 0u || any(greaterThanEqual(tile << PYRAMID_TILE, window.zw))) return;

    mat4 inClip = transpose(mat4(view.sides[0], view.sides[1], view.sides[2], view.sides[3]));
    vec2 texel = 2.0 / vec2(view.size), first = (0.5 - vec2(view.origin)) * texel - 1.0;
    sides = mat3x4(inClip[0] * texel.x, inClip[1] * texel.y, inClip * vec4(first, 0.0, 1.0));
    reduceTile(cascadeArea, tile);
}
