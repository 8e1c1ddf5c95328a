#version 460
// Chooses the motion that TAA follows in each pixel: that of its layers, if they show more detail
// there than what is behind them. So a label is followed, and a window is looked through.
#include "layers.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D strongestLayer;
uniform sampler2D sceneColor;
uniform sampler2D sceneDepth;
readonly buffer LayerLists { uint lists[]; };
readonly buffer LayerPool { uvec4 pool[]; };
layout(rg16f) uniform writeonly image2D layerMotion;

ivec2 neighbour(ivec2 pixel, int i) { return clamp(pixel + ivec2(i % 3, i / 3) - 1, ivec2(0), frame.sceneSize - 1); }

// Takes the pixel's and its neighbours' texels of strongestLayer.
bool showsMoreDetail(ivec2 pixel, vec4 layers[9]) {
    // A neighbour counts toward what is behind as far as it shows that.
    float through = 0.0, passed[9], behind = 0.0;
    for (int i = 0; i < 9; i++) {
        passed[i] = max(luminance(fetchScene(sceneColor, neighbour(pixel, i)).rgb) - layers[i].z, 0.0);
        through += layers[i].w, behind += passed[i];
    }
    behind /= max(through, 1e-3);
    vec2 low = vec2(BRIGHTEST), high = -low;
    for (int i = 0; i < 9; i++) {
        vec2 own = vec2(layers[i].z + layers[i].w * behind, passed[i] - layers[i].w * behind);
        low = min(low, own), high = max(high, own);
    }
    return high.x - low.x > high.y - low.y;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    vec4 layers[9], densest = vec4(NO_MOTION, NO_MOTION, 0.0, 2.0);
    ivec2 source = pixel;
    for (int i = 0; i < 9; i++) {
        layers[i] = fetchScene(strongestLayer, neighbour(pixel, i));
        if (layers[i].x != NO_MOTION && layers[i].w < densest.w) densest = layers[i], source = neighbour(pixel, i);
    }
    bool followed = densest.x != NO_MOTION;
    if (followed) {
        // An edge moves with whatever is in front.
        float nearest = 0.0;
        for (int i = 0; i < 9; i++) nearest = max(nearest, fetchDepth(sceneDepth, neighbour(pixel, i)));
        followed = viewDistance(nearest) > 0.97 * unpackLayer(pool[unpackList(lists[pixelIndex(source)]).first]).distance && showsMoreDetail(pixel, layers);
    }
    imageStore(layerMotion, pixel, followed ? densest : vec4(NO_MOTION));
}
