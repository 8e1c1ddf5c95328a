#version 460
// Temporal anti-aliasing, from the scene's size to the output's. The history is a running mean
// of the samples that fell in each output pixel, with their total weight in alpha. It knows nothing
// of the scene's size, so a change of scale leaves it whole.
//
// A narrow scene's samples miss much that the history holds, so their range cannot say whether it is
// still right. The history is instead asked to predict each sample, and is doubted as far as the
// residuals lean one way, beyond the noise that they usually have at that place.
#extension GL_EXT_control_flow_attributes : require
#include "highlights.glsl"
#include "layers.glsl"
#include "motion.glsl"
#include "resolve.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D sceneDepth;
uniform sampler2D gbufferA;
uniform sampler2D gbufferB;
uniform sampler2D gbufferF;
uniform sampler2D layerMotion;
readonly buffer Highlights { Highlight highlights[]; };

layout(push_constant) uniform Constants {
    EarlierCamera earlier;
    ivec4 discontinuous; // Left, top, right and bottom of all that jumped, came or went since the last frame.
    uint columns;        // Of the highlights' cells, at full width.
};

// How many samples a pixel remembers: if it stood still, and if it moves.
const float RESTING_MEMORY = 24.0, MOVING_MEMORY = 6.0;

vec3 toYCoCg(vec3 c) { return c * mat3(0.25, 0.5, 0.25, 0.5, 0.0, -0.5, -0.25, 0.5, -0.25); }
vec3 fromYCoCg(vec3 c) { return vec3(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z); }

float lengthSquared(vec3 c) { return dot(c, c); }

// Four samples too often all miss a twig. So the next column and the next row, where they are within
// about a pixel and a half, also count for the range of colours and for what is in front.
const int OUTER_SAMPLES = SUPERSAMPLED ? 0 : 4;

ivec2 outerPixelOf(Footprint f, int i) {
    ivec2 outer = mix(f.nearest, f.first + 3 * (f.nearest - f.first) - 1, greaterThan(sceneRatio(), vec2(0.75)));
    return i < 2 ? ivec2(outer.x, f.first.y + i) : ivec2(f.first.x + i - 2, outer.y);
}

// Averages unlit coverage as the colour was, with the same weight of history.
float resolveUnlit(Footprint f, float moving, float past, float pastWeight) {
    vec2 sums = vec2(0.0), weights = vec2(0.0), range = vec2(1.0, 0.0);
    [[unroll]] for (int i = 0; i < SAMPLES; i++) {
        vec2 weight = weightsAt(offsetOf(f, i), moving);
        float share = fetchScene(sceneUnlit, pixelOf(f, i)).r;
        sums += share * weight, weights += weight, range = vec2(min(range.x, share), max(range.y, share));
    }
    float fill = fillWeight(weights.x + pastWeight);
    return (sums.x + clamp(past, range.x, range.y) * pastWeight + sums.y / weights.y * fill) / (weights.x + pastWeight + fill);
}

// In output pixels: a point's motion since the last frame, and how much more that is than a frame
// earlier because the camera has changed its pace.
struct Motion {
    vec2 velocity, cameraAcceleration;
};

// An edge moves with whichever of its samples is in front.
Motion motionAt(Footprint f) {
    if (frame.history != HISTORY_MOVED) return Motion(vec2(0.0), vec2(0.0));
    ivec2 closest = ivec2(0);
    float depth = -1.0;
    [[unroll]] for (int i = 0; i < SAMPLES + OUTER_SAMPLES; i++) {
        ivec2 there = i < SAMPLES ? pixelOf(f, i) : outerPixelOf(f, i - SAMPLES);
        float other = fetchDepth(sceneDepth, there);
        if (other > depth) depth = other, closest = there;
    }
    vec2 inTwoFrames = motionFrom(vec2(closest) + 0.5, earlier.viewToClip * vec4(viewPosition(closest, depth), 1.0));
    Motion m = Motion(fetchMotion(gbufferA, gbufferB, gbufferF, closest, depth) * vec2(frame.outputSize),
        (2.0 * cameraMotion(closest, depth) - inTwoFrames) * vec2(frame.outputSize));
    vec2 ofLayer = enabled(FEATURE_LAYERS) ? fetchScene(layerMotion, f.nearest).xy : vec2(NO_MOTION);
    if (ofLayer.x != NO_MOTION) m.velocity = ofLayer;
    return m;
}

// From 0 to 1. History that had another speed is of another surface, which has uncovered this one.
// A surface may share in the camera's acceleration, or be carried along with the camera.
float disocclusion(Motion m, float lastSpeed) {
    float speed = length(m.velocity);
    float change = min(abs(speed - lastSpeed), abs(distance(m.velocity, m.cameraAcceleration) - lastSpeed));
    return saturate((change - 0.02 * speed) / (1.0 + 0.1 * speed));
}

// A bit for each of the 8×8 cells around the group that has a highlight to draw. That is none
// that was seen only once, which may be noise.
shared uint highlighted[2];

// Every thread calls it. It returns the first of those cells.
ivec2 listHighlights() {
    const float reach = 4.0; // In the scene's pixels.
    vec2 corner = vec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy), ratio = sceneRatio();
    ivec2 first = ivec2(floor((corner * ratio - reach) / CELL_SIZE)), end = ivec2(ceil(((corner + 8.0) * ratio + reach) / CELL_SIZE));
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

// Takes the listed highlights out of a pixel's samples, and returns the light that they add to it.
// They are drawn anew in each frame, so the history beside them is stale.
vec3 takeHighlights(ivec2 firstCell, ivec2 pixel, Footprint f, inout vec3 samples[MOST_SAMPLES], inout bool stale) {
    vec3 light = vec3(0.0);
    for (int word = 0; word < 2; word++) {
        for (uint bits = highlighted[word]; bits != 0u; bits &= bits - 1u) {
            Highlight h = highlights[cellIndex(firstCell + ivec2(findLSB(bits) % 8, findLSB(bits) / 8 + 4 * word), columns)];
            [[unroll]] for (int i = 0; i < SAMPLES; i++) samples[i] = withoutHighlight(h, pixelOf(f, i), samples[i]);
            light += highlightIn(h, pixel);
            stale = stale || distance(h.position, vec2(pixel) + 0.5) < 3.0;
        }
    }
    return light;
}

// The samples around an output pixel, in YCoCg, and by how much the history misses them.
struct Neighborhood {
    vec4 inside;                     // Their weighted sum over the output pixel.
    vec3 around, mean, low, high;    // The first is their weighted mean over a wider area.
    vec3 residualAround, meanResidual;
    float variance, meanSquareResidual;
};

// Was is where the pixel's centre lay in the last frame.
Neighborhood gather(Footprint f, vec3 samples[MOST_SAMPLES], float moving, vec2 was, float gain) {
    const vec3 zero = vec3(0.0);
    Neighborhood n = Neighborhood(vec4(0.0), zero, zero, vec3(BRIGHTEST), vec3(-BRIGHTEST), zero, zero, 0.0, 0.0);
    float aroundWeight = 0.0, share = 1.0 / float(SAMPLES);
    [[unroll]] for (int i = 0; i < SAMPLES; i++) {
        vec2 weights = weightsAt(offsetOf(f, i), moving);
        vec3 color = toYCoCg(samples[i]), residual = color - toYCoCg(min(historyAt(was + offsetOf(f, i)).rgb * gain, BRIGHTEST));
        n.inside += vec4(color, 1.0) * weights.x;
        n.around += color * weights.y, n.residualAround += residual * weights.y, aroundWeight += weights.y;
        n.low = min(n.low, color), n.high = max(n.high, color);
        n.mean += color * share, n.variance += lengthSquared(color) * share;
        n.meanResidual += residual * share, n.meanSquareResidual += lengthSquared(residual) * share;
    }
    n.around /= aroundWeight, n.residualAround /= aroundWeight;
    n.variance = max(n.variance - lengthSquared(n.mean), 0.0);
    return n;
}

void widenRange(inout Neighborhood n, Footprint f) {
    [[unroll]] for (int i = 0; i < OUTER_SAMPLES; i++) {
        vec3 color = toYCoCg(fetchScene(sceneColor, outerPixelOf(f, i)).rgb);
        n.low = min(n.low, color), n.high = max(n.high, color);
    }
}

// The variance that residuals are taken to have where nothing is known of them.
float expectedNoise(Neighborhood n) { return 0.007 * lengthSquared(n.high - n.low); }

// From 0 to 1: how far the samples bear out the history. It also moves on noise, the residuals' usual variance.
float trustIn(Neighborhood n, float uncovered, inout float noise) {
    // The mean of more residuals is surer.
    float tolerance = (6.0 * noise + 2.0 * n.variance) / float(SAMPLES) + square(0.03 * (n.mean.x + 0.05));
    float doubt = min((0.45 * lengthSquared(n.meanResidual) + 0.01 * n.meanSquareResidual) / tolerance, 1e4) + 2.0 * uncovered;
    float trust = 1.0 / (1.0 + doubt * doubt);
    // A real change must not pass for noise, so it may add only a little.
    noise = mix(expectedNoise(n), mix(noise, min(n.meanSquareResidual, 4.0 * tolerance), 0.1), trust * saturate(1.0 - 10.0 * uncovered));
    return trust;
}

// How many samples a pixel of a changing picture remembers.
float memory(float moving) {
    vec2 ratio = sceneRatio();
    // Before a still picture starts to build up, the last change is flushed out.
    if (frame.history == HISTORY_SETTLING) return max(MOVING_MEMORY * ratio.x * ratio.y, 3.0);
    // With fewer samples a frame, each of them is resampled more often.
    return 1.0 / mix(1.0 / RESTING_MEMORY, inversesqrt(min(ratio.x * ratio.y, 1.0)) / MOVING_MEMORY, moving);
}

// How far history may lie outside the samples' range, for detail that they have missed. Young history gets no
// such credit, which clears trails. But among twigs, which cover and uncover a pixel in turn, all history is young.
float slackOf(Statistics last, float uncovered) { return 5.0 * sqrt(last.noise) * saturate(max(last.age - YOUNG_FRAMES, 10.0 * uncovered)); }

// The weighted sum of the samples and a history that may be out of date. It may dim the wider area.
vec4 accumulate(inout Neighborhood n, vec3 past, float weight, float slack, float moving) {
    // Brightness that the history knows nothing of comes in over a few frames, or a thin line would flash.
    float most = 1.0 + 16.0 * max(past.x, n.low.x);
    vec3 inside = n.inside.rgb * min(most * n.inside.a / max(n.inside.x, 1e-20), 1.0);
    // Samples that fall beside the pixel still correct its broad shading.
    float share = min(most / max(n.around.x, 1e-20), 1.0);
    past += n.residualAround * share * (0.06 * moving + 0.3 / (1.0 + weight * weight));
    n.around *= share * share; // Far past that, it is a flash, which must not spread.
    return vec4(inside, n.inside.a) + vec4(clamp(past, n.low - slack, n.high + slack), 1.0) * weight;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), firstCell = listHighlights();
    if (!inOutput(pixel)) return;
    Footprint f = footprintOf(pixel);
    vec3 samples[MOST_SAMPLES];
    [[unroll]] for (int i = 0; i < SAMPLES; i++) samples[i] = fetchScene(sceneColor, pixelOf(f, i)).rgb;
    Motion motion = motionAt(f);
    bool stale = within(discontinuous, f.nearest);
    vec3 highlight = takeHighlights(firstCell, pixel, f, samples, stale);

    vec2 was = vec2(pixel) + 0.5 - motion.velocity, lastUV = was / vec2(frame.outputSize);
    float speed = length(motion.velocity), moving = saturate(2.0 * speed);
    float pastUnlit = enabled(FEATURE_UNLIT) ? textureLod(lastUnlit, lastUV, 0.0).r : 0.0, gain = gainOf(pastUnlit);
    Neighborhood n = gather(f, samples, moving, was, gain);
    if (!stale) widenRange(n, f); // The outer samples still have their highlights.

    vec4 sum = n.inside;
    Statistics now = Statistics(expectedNoise(n), speed, 0.0);
    if (frame.history != HISTORY_NONE && lastUV == saturate(lastUV)) {
        Statistics last = unpackStatistics(textureLod(lastStatistics, lastUV, 0.0), gain);
        vec4 past = speed < 1e-3 ? texelFetch(history, pixel, 0) : resampleHistory(was);
        if (stale) last.noise = 0.0;
        float uncovered = disocclusion(motion, last.speed);
        now.noise = last.noise, now.age = uncovered > 0.2 ? 0.0 : last.age + 1.0;
        float trust = trustIn(n, uncovered, now.noise);
        sum = accumulate(n, toYCoCg(finite(past.rgb * gain)), min(past.a, memory(moving)) * trust, slackOf(last, uncovered) * square(trust), moving);
    }
    float unlit = enabled(FEATURE_UNLIT) ? resolveUnlit(f, moving, pastUnlit, sum.a - n.inside.a) : 0.0;
    sum += vec4(n.around, 1.0) * fillWeight(sum.a);
    storeResolved(pixel, max(fromYCoCg(sum.rgb / sum.a), 0.0) + highlight, sum.a, unlit, now);
}
