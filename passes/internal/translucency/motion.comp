#version 460
// Chooses the motion that TAA follows in each pixel: that of its layers, if they show more detail
// there than what is behind them. So a label is followed, and a window is looked through.
#include "layers.glsl"

const int GROUP = 16, SIDE = GROUP + 2;

layout(local_size_x = GROUP, local_size_y = GROUP) in;

uniform sampler2D strongestMotion;
uniform sampler2D layerSums;
uniform sampler2D sceneColor;
uniform sampler2D sceneDepth;
readonly buffer LayerLists { uint lists[]; };
readonly buffer LayerPool { uvec4 pool[]; };
layout(rg16f) uniform writeonly image2D layerMotion;

// For the group's pixels and a border. As luminances: the layers' light, the share that they let through, and what
// they pass on of the scene. Last is the depth.
shared vec4 texels[SIDE * SIDE];
shared bool moves[SIDE * SIDE];

ivec2 pixelAt(int i) { return clamp(ivec2(gl_WorkGroupID.xy) * GROUP - 1 + ivec2(i % SIDE, i / SIDE), ivec2(0), frame.sceneSize - 1); }
int neighbour(int i) { return (int(gl_LocalInvocationID.y) + i / 3) * SIDE + int(gl_LocalInvocationID.x) + i % 3; }

// Compares how much the 3×3 pixels would vary over an even background with how much the background adds to that.
bool layersShowMoreDetail() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 9; i++) sum += texels[neighbour(i)];
    float behind = sum.z / max(sum.y, 1e-3);
    vec2 low = vec2(BRIGHTEST), high = -low;
    for (int i = 0; i < 9; i++) {
        vec4 t = texels[neighbour(i)];
        vec2 parts = vec2(t.x + t.y * behind, t.z - t.y * behind);
        low = min(low, parts), high = max(high, parts);
    }
    return high.x - low.x > high.y - low.y;
}

void main() {
    for (int i = int(gl_LocalInvocationIndex); i < SIDE * SIDE; i += GROUP * GROUP) {
        vec2 sums = fetchScene(layerSums, pixelAt(i)).xy;
        texels[i] = vec4(sums, max(luminance(fetchScene(sceneColor, pixelAt(i)).rgb) - sums.x, 0.0), fetchDepth(sceneDepth, pixelAt(i)));
        moves[i] = fetchScene(strongestMotion, pixelAt(i)).x != NO_MOTION;
    }
    barrier();
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    int densest = -1;
    float least = 2.0, nearest = 0.0;
    for (int i = 0; i < 9; i++) {
        if (moves[neighbour(i)] && texels[neighbour(i)].y < least) densest = neighbour(i), least = texels[densest].y;
        nearest = max(nearest, texels[neighbour(i)].w);
    }
    // An edge moves with whatever is in front.
    bool followed = densest >= 0 && layersShowMoreDetail() &&
        viewDistance(nearest) > 0.97 * unpackLayer(pool[unpackList(lists[pixelIndex(pixelAt(densest))]).first]).distance;
    imageStore(layerMotion, pixel, followed ? fetchScene(strongestMotion, pixelAt(densest)) : vec4(NO_MOTION));
}
