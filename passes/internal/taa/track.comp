#version 460
// Finds the highlight in each cell, or carries one over from the last frame.
#extension GL_EXT_control_flow_attributes : require
#include "exposure.glsl"
#include "highlights.glsl"
#include "layers.glsl"
#include "motion.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D sceneColor;
uniform sampler2D sceneDepth;
uniform sampler2D gbufferA;
uniform sampler2D gbufferB;
uniform sampler2D gbufferF;
uniform sampler2D layerMotion;
uniform sampler2D history;
readonly buffer LastHighlights { Highlight lastHighlights[]; };
writeonly buffer Highlights { Highlight highlights[]; };

layout(push_constant) uniform Constants {
    ivec4 discontinuous; // As in taa.comp.
    uint columns;        // Of cells, at full width.
    uint continues;      // 0 if the last highlights are worthless.
};

const float CONTRAST = 3.0, REMEMBERED_HITS = 16.0;
const float REACH = 2.0; // How far from where it was expected a highlight may turn up, in the scene's pixels.

vec2 ratio() { return vec2(frame.sceneSize) / vec2(frame.outputSize); }
vec2 toScene(vec2 position) { return position * ratio() + frame.jitter; }
float brightnessAt(ivec2 pixel) { return largest(fetchScene(sceneColor, pixel).rgb); }

// It must be brighter than white, too, so nothing unlit is a highlight.
bool standsOut(float brightness, vec3 surround) { return brightness > max(CONTRAST * largest(surround), 1.0); }

// The camera's share of a point's motion in output pixels, and in z the distance that it had.
vec3 motionByCamera(vec2 position, float distance) {
    if (frame.history != HISTORY_MOVED) return vec3(0.0, 0.0, distance);
    vec4 was = frame.viewToPreviousClip * vec4(viewPoint(toScene(position), distance), 1.0);
    return vec3(motionFrom(toScene(position), was) * vec2(frame.outputSize), orthographic() ? distance : was.w);
}

vec2 motionAt(ivec2 pixel) {
    if (frame.history != HISTORY_MOVED) return vec2(0.0);
    if (enabled(FEATURE_LAYERS) && fetchScene(layerMotion, pixel).x != NO_MOTION) return fetchScene(layerMotion, pixel).xy;
    return fetchMotion(gbufferA, gbufferB, gbufferF, pixel, fetchDepth(sceneDepth, pixel)) * vec2(frame.outputSize);
}

// A highlight is the 3×3 samples around a peak, with a dark ring around them.
bool findHighlight(ivec2 corner, out Highlight h) {
    ivec2 peak = corner;
    float most = 0.0, least = BRIGHTEST;
    [[unroll]] for (int i = 0; i < CELL_SIZE * CELL_SIZE; i++) {
        ivec2 there = corner + ivec2(i % CELL_SIZE, i / CELL_SIZE);
        float brightness = brightnessAt(there);
        if (brightness > most) most = brightness, peak = there;
        least = min(least, brightness);
    }
    if (!standsOut(most, vec3(least))) return false;

    h.surround = vec3(0.0);
    bool outshone = false;
    [[unroll]] for (int i = 0; i < 25; i++) {
        ivec2 offset = ivec2(i % 5, i / 5) - 2;
        vec3 color = fetchScene(sceneColor, peak + offset).rgb;
        if (max(abs(offset.x), abs(offset.y)) == 2) h.surround = max(h.surround, color);
        else if (i < 12 ? largest(color) >= most : largest(color) > most) outshone = true; // Of equals, the first is the peak.
    }
    if (outshone || !standsOut(most, h.surround)) return false;

    vec3 moments = vec3(0.0);
    h.light = vec3(0.0);
    [[unroll]] for (int i = 0; i < 9; i++) {
        ivec2 there = peak + ivec2(i % 3, i / 3) - 1;
        vec3 excess = max(fetchScene(sceneColor, there).rgb - h.surround, 0.0) / (ratio().x * ratio().y);
        h.light += excess, moments += vec3(vec2(there) + 0.5, 1.0) * largest(excess);
    }
    h.position = (moments.xy / moments.z - frame.jitter) / ratio(), h.area = moments.z / (most - largest(h.surround));
    h.distance = min(viewDistance(fetchDepth(sceneDepth, peak)), 1e8), h.drift = motionAt(peak) - motionByCamera(h.position, h.distance).xy;
    h.hits = h.gap = 1.0, h.missed = 0.0, h.peak = uint(peak.x | peak.y << 16);
    return true;
}

// A streak that is thinner or shorter than the samples are apart shows in them as a dot. The history has it whole, and keeps it better.
bool isStreak(Highlight h, vec2 was) {
    vec2 reach = 2.0 / vec2(frame.outputSize);
    float around = 0.0;
    [[unroll]] for (int i = 0; i < 25; i++) {
        vec2 offset = vec2(i % 5, i / 5) * 0.5 - 1.0;
        if (max(abs(offset.x), abs(offset.y)) == 1.0) around = max(around, largest(textureLod(history, was + offset * reach, 0.0).rgb));
    }
    return around * historyGain() > max(1.25 * largest(h.surround), 0.15 * largest(textureLod(history, was, 0.0).rgb) * historyGain());
}

Highlight advanced(Highlight h) {
    if (frame.history != HISTORY_MOVED) h.drift = vec2(0.0);
    // Motion is known by where it ends, so a first guess finds that.
    vec3 motion = motionByCamera(h.position + h.drift + motionByCamera(h.position, h.distance).xy, h.distance);
    h.position += h.drift + motion.xy, h.distance += h.distance - motion.z;
    h.light *= historyGain(), h.surround *= historyGain(), h.missed++;
    return h;
}

Highlight foundAgain(Highlight expected, Highlight h) {
    h.hits = min(expected.hits + 1.0, REMEMBERED_HITS);
    h.light = mix(expected.light, h.light, 1.0 / min(h.hits, 0.5 * REMEMBERED_HITS));
    h.area = mix(expected.area, h.area, 1.0 / h.hits), h.gap = mix(expected.gap, expected.missed, 1.0 / (h.hits - 1.0));
    h.position += clamp(0.75 * (expected.position - h.position), -0.5 / ratio(), 0.5 / ratio());
    return h;
}

// Whether this frame's samples leave it possible that a highlight is there unseen.
bool mayBeMissed(Highlight h) {
    ivec2 pixel = ivec2(floor(toScene(h.position)));
    if (h.missed >= patience(h) || within(discontinuous, pixel)) return false;
    float farthest = 1.0, most = 0.0;
    [[unroll]] for (int i = 0; i < 25; i++) {
        ivec2 offset = ivec2(i % 5, i / 5) - 2;
        most = max(most, brightnessAt(pixel + offset));
        if (max(abs(offset.x), abs(offset.y)) < 2) farthest = min(farthest, fetchDepth(sceneDepth, pixel + offset));
    }
    return !standsOut(most, h.surround) && viewDistance(farthest) > h.distance - 0.05 * abs(h.distance);
}

// A bit for each of 3×3 cells that had a highlight. No read depends on a branch, so they all wait for memory at once.
uint occupiedCells(ivec2 first) {
    uint bits = 0u;
    [[unroll]] for (int i = 0; i < 9; i++) {
        ivec2 cell = first + ivec2(i % 3, i / 3), inside = clamp(cell, ivec2(0), cellsIn(frame.previousSceneSize) - 1);
        bits |= (uint(lastHighlights[cellIndex(inside, columns)].hits != 0.0) & uint(cell == inside)) << i;
    }
    return bits;
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy), corner = cell * CELL_SIZE;
    if (!inScene(corner)) return;
    Highlight found, carried, match;
    bool finds = findHighlight(corner, found);
    carried.hits = match.hits = 0.0;

    ivec2 from = finds ? peakOf(found) : corner + CELL_SIZE / 2;
    vec2 was = (screenUV(vec2(from) + 0.5) - motionAt(from) / vec2(frame.outputSize)) * vec2(frame.previousSceneSize);
    float nearest = REACH;
    ivec2 first = ivec2(floor(was / CELL_SIZE)) - 1;
    for (uint bits = continues != 0u ? occupiedCells(first) : 0u; bits != 0u; bits &= bits - 1u) {
        ivec2 there = first + ivec2(findLSB(bits) % 3, findLSB(bits) / 3);
        Highlight h = advanced(lastHighlights[cellIndex(there, columns)]);
        float apart = finds ? length((h.position - found.position) * ratio()) : REACH;
        if (apart < nearest) nearest = apart, match = h;
        if (h.hits > carried.hits && ivec2(floor(toScene(h.position) / CELL_SIZE)) == cell && mayBeMissed(h)) carried = h;
    }
    uint index = cellIndex(cell, columns);
    if (match.hits > 0.0) highlights[index] = foundAgain(match, found);
    else if (carried.hits > (finds ? 1.0 : 0.0)) highlights[index] = carried;
    else if (finds && (continues == 0u || !isStreak(found, was / vec2(frame.previousSceneSize)))) highlights[index] = found;
    else highlights[index].hits = 0.0;
}
