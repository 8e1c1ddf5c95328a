#version 460
// Composites the pixels in which glass bends the view. That goes on with the layers of the pixel that it has come to.
#include "composite.glsl"
#include "fog.glsl"
#include "glass_exit.glsl"
#include "lobes.glsl"
#include "types.glsl"

layout(local_size_x = 32, local_size_y = 4) in;

readonly buffer LayerLists { uint lists[]; };
readonly buffer LayerPool { uvec4 pool[]; };
readonly buffer LayerLimits { float opaqueDistances[]; };
uniform sampler2D background;
uniform sampler2D offScreen;
uniform sampler2D froxels;

const float BLUR_TAPS = 16.0, HUES_PER_CHANNEL = 3.0;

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
    LayerSum sum;
    vec2 point;
    float weight;
    bool blurred;
};

// Hue is -1 in the middle of red, and 1 in that of blue.
View lookThrough(ivec2 pixel, LayerList list, float tap, float taps, float hue) {
    View v = View(NO_LAYERS, vec2(pixel) + 0.5, 1.0, false);
    float turn = gradientNoise(v.point, frame.sequence);
    for (uint passed = 0u, crossed = 0u; list.first < list.end && passed < MOST_LAYERS; passed++) {
        Layer l = unpackLayer(pool[list.first]);
        list.first += LAYER_STRIDE;
        addBehind(v.sum, l);
        if (!bends(l)) continue;
        if (l.offset.x == OFF_SCREEN) {
            vec4 fog = fogBefore(froxels, screenUV(v.point), l.distance);
            v.sum = LayerSum(over(v.sum, vec4(fetchScene(offScreen, ivec2(v.point)).rgb * fog.a + fog.rgb, 0.0)), vec3(0.0));
            break;
        }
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
    float taps = 0.0, blurTaps = (frame.sequence != 0u ? 0.5 : 1.0) * BLUR_TAPS; // TAA averages the frames.
    bool disperses = false;
    for (uint i = list.first; i < list.end; i += LAYER_STRIDE) {
        Layer l = unpackLayer(pool[i]);
        taps = blurs(l) ? blurTaps : max(taps, float(bends(l)));
        disperses = disperses || LOBES && l.dispersion > 0.0;
    }
    if (taps == 0.0) return;
    if (disperses) taps = max(taps, HUES_PER_CHANNEL);

    vec4 sum = vec4(0.0), weights = vec4(0.0);
    vec3 parts = vec3(0.0); // The layers' light, what they let through, and the weight.
    for (float i = 0.0; i < (disperses ? 3.0 * taps : taps); i++) {
        float channel = floor((i + 0.5) / taps); // With dispersion, each has its own taps.
        View v = lookThrough(pixel, list, i - channel * taps, taps, disperses ? (i + 0.5) / taps - 1.5 : 0.0);
        if (v.blurred && taps < blurTaps) { // The view has been bent toward rough glass, so it starts again.
            taps = blurTaps, i = -1.0, sum = weights = vec4(0.0), parts = vec3(0.0);
            continue;
        }
        float weight = max(v.weight, 1e-12);
        vec4 shares = weight * (disperses ? vec4(equal(vec4(channel), vec4(0.0, 1.0, 2.0, 1.0))) : vec4(1.0));
        sum += shares * over(v.sum, fetchScene(background, ivec2(v.point))), weights += shares;
        parts += weight * vec3(luminances(v.sum), 1.0);
    }
    storeComposite(pixel, sum / (LOBES ? weights : parts.zzzz), parts.xy / parts.z);
}
