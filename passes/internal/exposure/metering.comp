#version 460
// Decides the exposure, in one work group, from histograms of a grid of samples.
#extension GL_EXT_control_flow_attributes : require
#include "color.glsl"
#include "exposure.glsl"
#include "unlit.glsl"

layout(local_size_x = 32, local_size_y = 16) in;

uniform sampler2D resolved;
uniform sampler2D resolvedUnlit;
uniform sampler2D sceneDepth;
uniform sampler2D gbufferC;
writeonly buffer Result { Exposure exposure; };

layout(push_constant) uniform Constants {
    float gain;            // Multiplies what is measured. 0 means that nothing is.
    float blend;           // How far exposure moves toward its target in this frame.
    float uniformBackdrop; // The luminance of an environment that is one colour, or else -1.
};

const uint BINS = 128u;
const float DARKEST = -16.0, STOPS = 32.0; // The histogram's range, in pre-exposed stops.
const uvec2 GRID = uvec2(96u, 64u);

// The mean of the samples between these ranks is shown at TARGET. The darker half and the brightest
// highlights are left out, so that neither a dark corner nor a lamp swings the exposure.
const vec2 RANKS = vec2(0.5, 0.98);
const float TARGET = 0.26;

// The sky and black surfaces are backdrop. Between so many stops under the subject, it fades to
// a weight at which a subject that fills a few thousandths of the picture decides the exposure.
const vec2 BACKDROP_STOPS = vec2(3.0, 5.0);
const float BACKDROP_WEIGHT = 0.002, BLACK_SURFACE = 0.15; // The latter is sRGB.

shared uint subject[BINS], backdrop[BINS];
shared float weights[BINS], sums[BINS];

float stopsOf(uint bin) { return DARKEST + (float(bin) + 0.5) * STOPS / float(BINS); }

// It reads before it branches, so that its reads overlap.
bool isBackdrop(ivec2 pixel, float y) {
    float depth = fetchDepth(sceneDepth, pixel), albedo = largest(fetchScene(gbufferC, pixel).rgb);
    // Over an even sky, what is translucent stands out, though it has no depth.
    return depth > 0.0 ? albedo < BLACK_SURFACE : uniformBackdrop < 0.0 || y < 2.0 * uniformBackdrop * preExposure();
}

// Returns a sample's bin. Those of the backdrop follow the subject's, and a later one is for what does not count.
uint placeOf(uint i) {
    vec2 uv = (vec2(i % GRID.x, i / GRID.x) + 0.5) / vec2(GRID);
    float y = luminance(textureLod(resolved, uv, 0.0).rgb), unlit = textureLod(resolvedUnlit, uv, 0.0).r;
    uint bin = uint(clamp((log2(y) - DARKEST) / STOPS * float(BINS), 0.0, float(BINS - 1u))) + BINS * uint(isBackdrop(ivec2(uv * vec2(frame.sceneSize)), y));
    // Neither black nor an unlit colour says anything of the light.
    return !(y > 0.0) || enabled(FEATURE_UNLIT) && unlit > 0.02 ? 2u * BINS : bin;
}

// Every thread calls it, and those of the bins give their weights. It returns the mean stops
// between the ranks, and the total weight.
vec2 meter(float weight) {
    uint bin = gl_LocalInvocationIndex;
    if (bin < BINS) weights[bin] = weight;
    barrier();
    float total = 0.0, below = 0.0, stops = 0.0;
    for (uint i = 0u; i < BINS; i++) total += weights[i], below += i < bin ? weights[i] : 0.0;
    vec2 ranks = clamp(vec2(below, below + weight) / max(total, 1e-9), RANKS.x, RANKS.y);
    if (bin < BINS) sums[bin] = (ranks.y - ranks.x) * stopsOf(bin);
    barrier();
    for (uint i = 0u; i < BINS; i++) stops += sums[i];
    return vec2(stops / (RANKS.y - RANKS.x), total);
}

void main() {
    if (gain == 0.0) {
        if (gl_LocalInvocationIndex == 0u) exposure = Exposure(preExposure(), preExposure(), 0u, 0u);
        return;
    }
    uint bin = gl_LocalInvocationIndex % BINS;
    subject[bin] = backdrop[bin] = 0u;
    barrier();
    const uint THREADS = gl_WorkGroupSize.x * gl_WorkGroupSize.y, EACH = GRID.x * GRID.y / THREADS;
    uint places[EACH]; // All are read before any is counted, so that the reads overlap.
    [[unroll]] for (uint i = 0u; i < EACH; i++) places[i] = placeOf(i * THREADS + gl_LocalInvocationIndex);
    [[unroll]] for (uint i = 0u; i < EACH; i++) {
        if (places[i] < BINS) atomicAdd(subject[places[i]], 1u);
        else if (places[i] < 2u * BINS) atomicAdd(backdrop[places[i] - BINS], 1u);
    }
    barrier();
    vec2 ofSubject = meter(float(subject[bin]));
    float darkness = ofSubject.y > 0.0 ? smoothstep(BACKDROP_STOPS.x, BACKDROP_STOPS.y, ofSubject.x - stopsOf(bin)) : 0.0;
    vec2 ofAll = meter(float(subject[bin]) + float(backdrop[bin]) * pow(BACKDROP_WEIGHT, darkness));
    if (gl_LocalInvocationIndex != 0u) return;

    float wanted = preExposure();
    if (ofAll.y > 0.0) {
        float change = log2(TARGET * gain) - ofAll.x;
        wanted = clamp(wanted * exp2(change * blend), exp2(-24.0), float(MAX_AUTO_EXPOSURE));
    } else if (wanted < 1.0) {
        // The scene may only be too dark for so small an exposure to store.
        wanted = pow(wanted, 1.0 - blend);
    }
    exposure = Exposure(preExposure(), wanted, uint(ofAll.y == 0.0), 0u);
}
