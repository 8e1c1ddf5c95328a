#version 460
// Reduces the cascades that are being drawn to a depth pyramid of the atlas. The dispatch has a layer for each map that is due.
#include "reduce_depth.glsl"

readonly buffer CullViews { CullView cullViews[]; };
uniform sampler2D drawnDepth;

layout(push_constant) uniform Constants { ivec2 pixels; };

ivec4 window; // It holds all of a square or none.
mat3x4 sides; // How far inside each a texel is, by its x, its y and 1.

const int TEXELS = SQUARE * 2; // Across a square. A pixel of this pyramid is 2×2 texels, as one gather reads them.

float distanceInside(vec2 texel) {
    vec4 distances = sides * vec3(texel, 1.0);
    return min(min(distances.x, distances.y), min(distances.z, distances.w));
}

// A texel that nothing reads is not drawn, and hides whatever lies there.
uint farthestIn(ivec2 pixel) {
    const float ROUNDING = 0.125;
    vec2 first = vec2(2 * pixel), perTexel = 1.0 / vec2(textureSize(drawnDepth, 0));
    float inside = distanceInside(first + 0.5 * (TEXELS - 1));
    vec4 farthest = vec4(1.0);
    bool isDrawn = inside > -TEXELS && within(window, 2 * pixel);
    for (uint i = 0u; i < SQUARE * SQUARE && isDrawn; i++) {
        vec2 texel = first + 2.0 * vec2(i % SQUARE, i / SQUARE);
        vec4 depths = abs(textureGather(drawnDepth, (texel + 1.0) * perTexel));
        if (inside < TEXELS) {
            vec4 distances = vec4(distanceInside(texel + vec2(0.0, 1.0)), distanceInside(texel + 1.0), distanceInside(texel + vec2(1.0, 0.0)), distanceInside(texel));
            depths = mix(vec4(1.0), depths, greaterThan(distances, vec4(ROUNDING)));
        }
        farthest = min(farthest, depths);
    }
    return floatBitsToUint(min(min(farthest.x, farthest.y), min(farthest.z, farthest.w)));
}

void main() {
    CullView view = cullViews[gl_WorkGroupID.z];
    window = ivec4(view.origin, view.origin + view.size);
    ivec2 tile = (view.origin / 2 >> PYRAMID_TILE) + ivec2(gl_WorkGroupID.xy);
    if ((view.flags & CULL_OCCLUDES) == 0u || any(greaterThanEqual(2 * tile << PYRAMID_TILE, window.zw))) return;

    mat4 inClip = transpose(mat4(view.sides[0], view.sides[1], view.sides[2], view.sides[3]));
    vec2 texel = 2.0 / vec2(view.size), first = (0.5 - vec2(view.origin)) * texel - 1.0;
    sides = mat3x4(inClip[0] * texel.x, inClip[1] * texel.y, inClip * vec4(first, 0.0, 1.0));
    reduceTile(pixels, tile);
}
