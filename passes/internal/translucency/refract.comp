#version 460
// Lays each pixel's layers over the lit scene, from near to far. Where glass bends the view, it goes on
// with the layers of the pixel that it has come to. The sum stays in registers, and is stored once.
#include "layers.glsl"
#include "lobes.glsl"
#include "types.glsl"
#include "unlit.glsl"

layout(local_size_x = 32, local_size_y = 4) in;

readonly buffer LayerLists { uint lists[]; };
readonly buffer LayerPool { uvec4 pool[]; };
readonly buffer LayerLimits { float opaqueDistances[]; };
uniform sampler2D background;
layout(r11f_g11f_b10f) uniform image2D sceneColor;
layout(r8) uniform image2D sceneUnlit;
layout(rg16f) uniform writeonly image2D layerSums; // As luminances, the light of the layers and what they let through.

layout(push_constant) uniform Constants { uint hasBackground, averaged; }; // The latter is set if TAA follows.

const float BLUR_TAPS = 16.0, HUES_PER_CHANNEL = 3.0;

vec2 blurRadius(Layer l) { return 0.24 * l.blur * abs(pixelsPerMetre(1.0) * frame.unproject.y); }
bool blurs(Layer l) { return blurRadius(l).y >= 0.5; }
bool bends(Layer l) { return hasBackground != 0u && (l.offset != vec2(0.0) || blurs(l)); }

// A pixel's layers that lie behind some glass. A curved surface has another distance there, so it
// is also known by how many surfaces of glass come before it.
LayerList layersBehind(ivec2 pixel, float distance, uint crossed) {
    LayerList list = unpackList(lists[pixelIndex(pixel)]);
    for (uint i = list.first, glass = 0u; i < list.end; i += LAYER_STRIDE) {
        Layer l = unpackLayer(pool[i]);
        if (bends(l) && ++glass <= crossed || l.distance < distance) list.first = i + LAYER_STRIDE;
        if (glass >= crossed && l.distance >= distance) break;
    }
    return list;
}

struct View {
    vec4 light; // With its unlit coverage.
    vec3 through;
    vec2 point;
    float weight;
    bool blurred;
};

// Hue is -1 in the middle of red, and 1 in that of blue.
View lookThrough(ivec2 pixel, LayerList list, float tap, float taps, float hue) {
    View v = View(vec4(0.0), vec3(1.0), vec2(pixel) + 0.5, 1.0, false);
    float turn = gradientNoise(v.point, frame.sequence);
    for (uint passed = 0u, crossed = 0u; list.first < list.end && passed < MOST_LAYERS; passed++) {
        Layer l = unpackLayer(pool[list.first]);
        list.first += LAYER_STRIDE;
        v.light += vec4(v.through * l.light, luminance(v.through) * l.unlit * l.opacity.g);
        v.through *= 1.0 - l.opacity;
        if (!bends(l)) continue;
        // Each surface takes the disc's points in another order, so that their blurs add as unrelated ones do.
        vec2 spread = blurs(l) ? blurRadius(l) * discPoint(mod(tap * float(2u * crossed + 1u), taps), taps, turn + 0.37 * float(crossed)) : vec2(0.0);
        vec2 to = clamp(v.point + l.offset * (1.0 + hue * l.dispersion) + spread, vec2(0.5), vec2(frame.sceneSize) - 0.5);
        crossed++, v.blurred = v.blurred || blurs(l);
        // What stands in front of glass is not seen through it.
        if (opaqueDistances[pixelIndex(ivec2(to))] < 0.99 * l.distance) v.weight *= 1e-3;
        else if (ivec2(to) != ivec2(v.point)) list = layersBehind(ivec2(to), l.distance, crossed), v.point = to;
    }
    return v;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    LayerList list = unpackList(lists[pixelIndex(pixel)]);
    if (list.first == list.end && frame.history == HISTORY_MOVED) imageStore(layerSums, pixel, vec4(0.0, 1.0, 0.0, 0.0));
    if (list.first == list.end) return;
    float taps = 1.0, blurTaps = (averaged != 0u ? 0.5 : 1.0) * BLUR_TAPS;
    bool disperses = false;
    for (uint i = list.first; i < list.end && hasBackground != 0u; i += LAYER_STRIDE) {
        Layer l = unpackLayer(pool[i]);
        if (blurs(l)) taps = blurTaps;
        disperses = disperses || LOBES && l.dispersion > 0.0;
    }
    if (disperses) taps = max(taps, HUES_PER_CHANNEL);

    vec4 own = vec4(imageLoad(sceneColor, pixel).rgb, enabled(FEATURE_UNLIT) ? imageLoad(sceneUnlit, pixel).r : 0.0), sum = vec4(0.0);
    vec3 parts = vec3(0.0); // The layers' light, what they let through, and the weight.
    vec4 weights = vec4(0.0);
    for (float i = 0.0; i < (disperses ? 3.0 * taps : taps); i++) {
        float channel = floor((i + 0.5) / taps); // With dispersion, each has its own taps.
        View v = lookThrough(pixel, list, i - channel * taps, taps, disperses ? (i + 0.5) / taps - 1.5 : 0.0);
        if (v.blurred && taps < blurTaps) { // The view has been bent toward rough glass, so it starts again.
            taps = blurTaps, i = -1.0, sum = weights = vec4(0.0), parts = vec3(0.0);
            continue;
        }
        vec4 behind = hasBackground != 0u ? fetchScene(background, ivec2(v.point)) : own;
        float weight = max(v.weight, 1e-12);
        vec4 shares = weight * (disperses ? vec4(equal(vec4(channel), vec4(0.0, 1.0, 2.0, 1.0))) : vec4(1.0));
        sum += shares * (v.light + vec4(v.through, luminance(v.through)) * behind), weights += shares;
        parts += weight * vec3(luminance(v.light.rgb), luminance(v.through), 1.0);
    }
    sum /= LOBES ? weights : parts.zzzz;
    // A faint layer may change the colour by less than a step of its format. TAA averages the dither away.
    imageStore(sceneColor, pixel, vec4(forR11G11B10(sum.rgb, averaged != 0u ? gradientNoise(vec2(pixel), frame.sequence) : 0.5), 0.0));
    storeUnlit(sceneUnlit, pixel, sum.a);
    if (frame.history == HISTORY_MOVED) imageStore(layerSums, pixel, min(parts.xyxy / parts.z, BRIGHTEST));
}
