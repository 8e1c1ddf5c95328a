#version 460
// Collects the fragments of translucent triangles with the compute rasteriser. Its bin is the step.
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

const bool SHADOWS = false, CUTOUT = true;

#include "rasterize.glsl"
#include "runs.glsl"
#include "collect.glsl"

ClusterGroup groupWith(uint id) { return groups.at[id]; }

bool takesWhole(Strip t, ivec4 box, float area) { return false; }

void shade(ivec2 pixel, float depth, vec2 slope) {
    Pixel p = readPixel(work.bin, pixel);
    if (!isWanted(work.bin, p, depth, slope)) return;
    collect(work.bin, p, Fragment(min(depth, 1.0), id, 3u, triangle, blurredAlphaAt(vec2(pixel) + 0.5), 0u), slope, material, 1.0);
}

void drawCluster(uint item, uint lane, uint lanes) {
    Run run = runs[item];
    chooseView(0u);
    id = run.group;
    for (uint i = lane; i < run.count && isNeeded(work.bin); i += lanes) drawTriangle(groupWith(id), swayingOf(groupWith(id)), run.firstIndex + 3u * i, run.hidden, true);
}
