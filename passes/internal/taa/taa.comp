#version 460
// Temporal anti-aliasing, from the scene's size to the output's. The history is a running mean
// of the samples that fell in each output pixel, with their total weight in alpha. It knows nothing
// of the scene's size, so a change of scale leaves it whole.
#include "exposure.glsl"
#include "highlights.glsl"
#include "layers.glsl"
#include "motion.glsl"
#include "unlit.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D sceneColor;
uniform sampler2D sceneDepth;
uniform sampler2D gbufferA;
uniform sampler2D gbufferB;
uniform sampler2D gbufferF;
uniform sampler2D layerMotion;
uniform sampler2D history;
layout(rgba16f) uniform writeonly image2D resolved;
uniform sampler2D sceneUnlit;
uniform sampler2D lastUnlit;
layout(r16f) uniform writeonly image2D unlitHistory;
layout(r8) uniform writeonly image2D resolvedUnlit; // The same, for particles to draw over.
readonly buffer Highlights { Highlight highlights[]; };

layout(push_constant) uniform Constants {
    ivec4 discontinuous; // Left, top, right and bottom of all that jumped, came or went since the last frame.
    uint columns;        // Of the highlights' cells, at full width.
};

// How many samples a pixel remembers: if nothing in the scene changed, if the pixel stood still, and if it moves.
const float STILL_MEMORY = 128.0, RESTING_MEMORY = 16.0, MOVING_MEMORY = 7.0;

vec3 toYCoCg(vec3 c) { return c * mat3(0.25, 0.5, 0.25, 0.5, 0.0, -0.5, -0.25, 0.5, -0.25); }
vec3 fromYCoCg(vec3 c) { return vec3(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z); }

// Catmull-Rom in five bilinear taps, so that moving history is not blurred.
vec4 readHistory(vec2 point) {
    vec2 center = floor(point - 0.5) + 0.5, t = point - center, texel = 1.0 / vec2(frame.outputSize);
    vec2 before = t * (t * (1.0 - 0.5 * t) - 0.5), after = t * t * (0.5 * t - 0.5), middle = 1.0 - before - after;
    vec2 uv = (center + t * (0.5 + t * (2.0 - 1.5 * t)) / middle) * texel, low = (center - 1.0) * texel, high = (center + 2.0) * texel;
    vec4 inner = textureLod(history, uv, 0.0);
    mat4x3 outer = mat4x3(
        textureLod(history, vec2(low.x, uv.y), 0.0).rgb, textureLod(history, vec2(high.x, uv.y), 0.0).rgb,
        textureLod(history, vec2(uv.x, low.y), 0.0).rgb, textureLod(history, vec2(uv.x, high.y), 0.0).rgb);
    vec4 weights = vec4(before.x, after.x, before.y, after.y) * middle.yyxx;
    vec3 color = (inner.rgb * middle.x * middle.y + outer * weights) / (middle.x * middle.y + dot(weights, vec4(1.0)));
    // Beside a glint, the negative lobes would draw a dark ring.
    bool byGlint = largest(max(max(outer[0], outer[1]), max(outer[2], outer[3]))) > 1.0 + 3.0 * largest(inner.rgb);
    return vec4(byGlint ? inner.rgb : color, inner.a);
}

// A sample's weight in an output pixel, and in a wider area, given its offset in the scene's pixels.
vec2 weightsAt(vec2 offset, vec2 ratio) {
    vec2 box = saturate((0.5 - abs(offset) / ratio) * 3.0 + 0.5), tent = saturate(1.0 - abs(offset) / max(ratio, 1.0));
    return vec2(box.x * box.y, tent.x * tent.y);
}

// Averages unlit coverage as the colour was, with the same weight of history.
float resolveUnlit(vec2 point, vec2 ratio, float past, float pastWeight) {
    vec2 sums = vec2(0.0), weights = vec2(0.0), range = vec2(1.0, 0.0);
    for (int i = 0; i < 9; i++) {
        vec2 there = floor(point) + vec2(i % 3 - 1, i / 3 - 1), weight = weightsAt(there + 0.5 - point, ratio);
        float share = fetchScene(sceneUnlit, ivec2(there)).r;
        sums += share * weight, weights += weight, range = vec2(min(range.x, share), max(range.y, share));
    }
    if (frame.history != HISTORY_STILL) past = clamp(past, range.x, range.y);
    float lacking = max(0.5 - weights.x - pastWeight, 0.0);
    return (sums.x + past * pastWeight + sums.y / weights.y * lacking) / (weights.x + pastWeight + lacking);
}

// Twigs that are finer than a pixel may be missed by all nine samples. Two pixels away they show as specks,
// whose depth is unlike both neighbours' in that ring. This lets history return as far as their colours.
vec3 allowingForSpecks(ivec2 center, vec3 color, vec3 clamped) {
    vec3 low = clamped, high = clamped;
    ivec2 offset = ivec2(-2, -2), along = ivec2(1, 0);
    float before = fetchDepth(sceneDepth, center + ivec2(-2, -1)), depth = fetchDepth(sceneDepth, center + offset);
    for (int i = 0; i < 16; i++) {
        float after = fetchDepth(sceneDepth, center + offset + along);
        if (0.98 * depth > max(before, after) || depth < 0.98 * min(before, after)) {
            vec3 c = toYCoCg(fetchScene(sceneColor, center + offset).rgb);
            low = min(low, c), high = max(high, c);
        }
        offset += along, before = depth, depth = after;
        if (i % 4 == 3) along = ivec2(-along.y, along.x);
    }
    return clamp(color, low, high);
}

// A bit for each of the 8×8 cells around the group that has a highlight to draw. That is none in a still
// picture, which needs no clamp, and none that was seen only once, which may be noise.
shared uint highlighted[2];

// Every thread calls it. It returns the first of those cells.
ivec2 listHighlights(vec2 ratio) {
    const float reach = 4.0; // In the scene's pixels.
    vec2 corner = vec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy);
    ivec2 first = ivec2(floor((corner * ratio - reach) / CELL_SIZE)), end = ivec2(ceil(((corner + 8.0) * ratio + reach) / CELL_SIZE));
    if (frame.history == HISTORY_STILL) return first;
    ivec2 cell = first + ivec2(gl_LocalInvocationID.xy);
    uint thread = gl_LocalInvocationIndex;
    if (thread < 2u) highlighted[thread] = 0u;
    barrier();
    if (within(ivec4(0, 0, min(end, cellsIn(frame.sceneSize))), cell) && highlights[cellIndex(cell, columns)].hits > 1.0) {
        atomicOr(highlighted[thread / 32u], 1u << thread % 32u);
    }
    barrier();
    return first;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 ratio = vec2(frame.sceneSize) / vec2(frame.outputSize);
    ivec2 firstCell = listHighlights(ratio);
    if (!inOutput(pixel)) return;
    vec2 point = (vec2(pixel) + 0.5) * ratio + frame.jitter;
    ivec2 center = ivec2(floor(point)), closest = center;

    vec3 samples[9], highlight = vec3(0.0);
    bool byHighlight = false;
    for (int i = 0; i < 9; i++) samples[i] = fetchScene(sceneColor, center + ivec2(i % 3, i / 3) - 1).rgb;
    for (int word = 0; word < 2 && frame.history != HISTORY_STILL; word++) {
        for (uint bits = highlighted[word]; bits != 0u; bits &= bits - 1u) {
            Highlight h = highlights[cellIndex(firstCell + ivec2(findLSB(bits) % 8, findLSB(bits) / 8 + 4 * word), columns)];
            for (int i = 0; i < 9; i++) samples[i] = withoutHighlight(h, center + ivec2(i % 3, i / 3) - 1, samples[i]);
            highlight += highlightIn(h, pixel), byHighlight = byHighlight || distance(h.position, vec2(pixel) + 0.5) < 3.0;
        }
    }

    vec4 inside = vec4(0.0), around = vec4(0.0); // Weighted sums over the output pixel, and a wider area.
    vec3 low = vec3(BRIGHTEST), high = -low, mean = vec3(0.0), meanSquare = vec3(0.0);
    float closestDepth = -1.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            ivec2 there = center + ivec2(x, y);
            vec3 color = samples[3 * y + x + 4], c = toYCoCg(color);
            vec2 weights = weightsAt(vec2(there) + 0.5 - point, ratio);
            inside += vec4(color, 1.0) * weights.x;
            around += vec4(color, 1.0) * weights.y;
            low = min(low, c), high = max(high, c);
            mean += c / 9.0, meanSquare += c * c / 9.0;
            float depth = fetchDepth(sceneDepth, there);
            if (depth > closestDepth) closestDepth = depth, closest = there;
        }
    }

    // An edge moves with whatever is in front.
    vec2 motion = frame.history == HISTORY_MOVED ? fetchMotion(gbufferA, gbufferB, gbufferF, closest, closestDepth) * vec2(frame.outputSize) : vec2(0.0);
    if (frame.history == HISTORY_MOVED && enabled(FEATURE_LAYERS) && fetchScene(layerMotion, center).x != NO_MOTION) motion = fetchScene(layerMotion, center).xy;
    vec2 was = vec2(pixel) + 0.5 - motion;
    float pastUnlit = enabled(FEATURE_UNLIT) ? textureLod(lastUnlit, was / vec2(frame.outputSize), 0.0).r : 0.0;
    float gain = mix(historyGain(), 1.0, pastUnlit);
    vec4 sum = inside;
    if (frame.history == HISTORY_STILL) {
        vec4 past = texelFetch(history, pixel, 0);
        sum += vec4(finite(past.rgb * gain), 1.0) * min(past.a, STILL_MEMORY);
    } else if (frame.history != HISTORY_NONE && was == clamp(was, vec2(0.0), vec2(frame.outputSize))) {
        vec4 past = readHistory(was);
        vec3 color = toYCoCg(finite(past.rgb * gain));

        // History that the new samples could not have produced is pulled back to them, and trusted less.
        float moving = saturate(4.0 * length(motion));
        vec3 spread = mix(3.0, 1.25, moving) * sqrt(max(meanSquare - mean * mean, 0.0));
        vec3 clamped = clamp(color, max(low, mean - spread), min(high, mean + spread));
        float scale = (1.0 + color.x) * (1.0 + clamped.x); // A change among bright colours shows less.
        bool stale = byHighlight || within(discontinuous, center); // A highlight is drawn anew in each frame.
        if (!stale && distance(color, clamped) > 0.25 * distance(low, high) + 0.03 * clamped.x) clamped = allowingForSpecks(center, color, clamped);
        // A pixel that has long been at rest holds detail that one frame's samples can miss, the more
        // so the fewer they are. It gives way over a few frames, unless the change is large.
        float settled = (1.0 - moving) * saturate(past.a - MOVING_MEMORY - 2.0) * saturate(2.0 - 8.0 * distance(color, clamped) / scale);
        if (stale) settled = 0.0;
        vec3 kept = clamped + (color - clamped) * settled * (1.0 - 0.6 * square(min(ratio.x, 1.0)));
        float surprise = distance(color, kept) / (length(high - low) + 0.02 * scale);
        // Brightness that the history knows nothing of comes in over a few frames, or a thin line would flash.
        sum.rgb *= min((1.0 + 16.0 * max(color.x, kept.x)) * inside.a / max(toYCoCg(inside.rgb).x, 1e-20), 1.0);
        // Before a still picture starts to build up, the last change is flushed out.
        float memory = frame.history == HISTORY_SETTLING ? max(MOVING_MEMORY * ratio.x * ratio.y, 2.0) : mix(RESTING_MEMORY, MOVING_MEMORY, moving);
        sum += vec4(max(fromYCoCg(kept), 0.0), 1.0) * min(past.a, memory) / (1.0 + 4.0 * surprise * surprise);
    }
    if (enabled(FEATURE_UNLIT)) {
        vec4 share = vec4(resolveUnlit(point, ratio, pastUnlit, sum.a - inside.a));
        imageStore(unlitHistory, pixel, share);
        imageStore(resolvedUnlit, pixel, share);
    }
    // Until a pixel has a sample of its own, its neighbours stand in.
    sum += around / around.a * max(0.5 - sum.a, 0.0);
    imageStore(resolved, pixel, vec4(forHalf(sum.rgb / sum.a + highlight), sum.a));
}
