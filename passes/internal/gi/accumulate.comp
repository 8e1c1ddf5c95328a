#version 460
// Adds each texel's sample to the mean of those that its surface has had. For each tile it also sums how
// the samples differ from those means.
#include "exposure.glsl"
#include "gather.glsl"
#include "motion.glsl"

layout(local_size_x = TREND_TILE, local_size_y = TREND_TILE) in;

layout(constant_id = 0) const bool OCCLUDED = true;

uniform sampler2D sceneDepth;
uniform sampler2D gbufferA;
uniform sampler2D gbufferB;
uniform sampler2D gbufferF;
uniform sampler2D occlusion;
uniform sampler2D sampledLight;
uniform sampler2D sampledLean;
uniform usampler2D guides;
uniform usampler2D lastGuides;
uniform sampler2D lastLight;
uniform sampler2D lastLean;
uniform sampler2D lastFrames;
uniform sampler2D lastChange;
layout(rgba16f) uniform writeonly image2D meanLight;
layout(rgba16f) uniform writeonly image2D meanLean;
layout(r16f) uniform writeonly image2D frames;
layout(rgba32f) uniform writeonly image2D trends;

layout(push_constant) uniform Constants {
    int stride;
    float memory; // In frames. It is 0 if there is no history.
};

shared vec4 sums[TREND_TILE][TREND_TILE];

struct Mean {
    vec4 light, lean;
    float frames;
};

// The texels around where the surface was. At an edge, one a little farther off stands in.
Mean lastMean(ivec2 pixel, Guide now, vec2 uv) {
    vec3 view = viewPoint(vec2(pixel) + 0.5, now.distance);
    vec4 clip = frame.viewToPreviousClip * vec4(view, 1.0);
    bool moves = (unpackMask(fetchScene(gbufferA, pixel), fetchScene(gbufferB, pixel)) & HAS_VELOCITY) != 0u;
    vec2 texelSides = float(stride) / abs(pixelsPerMetre(now.distance));
    float expected = orthographic() ? viewDistance(clip.z) : clip.w, facing = abs(dot(now.plane, worldVector(viewToEye(view))));
    float slack = max(texelSides.x, texelSides.y) * 1.5 / max(facing, 0.1) + abs(expected) * (moves ? 0.05 : 0.002);

    vec2 at = gatherPoint(uv * vec2(frame.previousSceneSize), stride);
    ivec2 size = gatherSize(frame.previousSceneSize, stride);
    Mean sum = Mean(vec4(0.0), vec4(0.0), 0.0);
    float weights = 0.0;
    for (int i = 0; i < 13 && (i < 4 || i > 4 || weights < 0.05); i++) {
        ivec2 texel = i < 4 ? ivec2(floor(at)) + ivec2(i & 1, i >> 1) : ivec2(round(at)) + ivec2((i - 4) % 3, (i - 4) / 3) - 1;
        vec2 near = 1.0 - abs(at - vec2(texel));
        float weight = i < 4 ? near.x * near.y : 0.05;
        if (weight < 1e-3 || !inGrid(texel, size)) continue;
        Guide was = fetchGuide(lastGuides, texel);
        if (was.distance == 0.0 || abs(was.distance - expected) > slack || max(dot(was.normal, now.normal), dot(was.plane, now.plane) - 0.1) < 0.8) continue;
        sum.light += weight * texelFetch(lastLight, texel, 0), sum.lean += weight * texelFetch(lastLean, texel, 0);
        sum.frames += weight * texelFetch(lastFrames, texel, 0).r, weights += weight;
    }
    if (weights == 0.0) return sum;
    return Mean(sum.light * vec4(vec3(historyGain()), 1.0) / weights, sum.lean * historyGain() / weights, sum.frames / weights);
}

// Returns the luminance of the sample and of the old mean, the variance of their difference, and 1. Those are 0 with no mean.
vec4 accumulate(ivec2 texel, Guide guide) {
    ivec2 pixel = pixelOf(texel, stride);
    vec2 uv = (vec2(pixel) + 0.5) / vec2(frame.sceneSize);
    if (frame.history == HISTORY_MOVED) uv -= fetchMotion(gbufferA, gbufferB, gbufferF, pixel, fetchDepth(sceneDepth, pixel));
    Mean past = Mean(vec4(0.0), vec4(0.0), 0.0);
    if (memory > 0.0) past = lastMean(pixel, guide, uv);
    float most = past.frames > 0.0 ? min(memory, memoryDuring(changeAt(lastChange, uv, frame.previousSceneSize, stride))) : 1.0, count = min(past.frames + 1.0, most);

    // A texel whose ray was shed keeps its mean. If it has none to trust, it borrows a sample, which adds no frame.
    ivec2 sampled = partnerOf(texel, uint(texelFetch(sampledLight, texel, 0).a));
    if (sampled != texel && past.frames > 0.5 && most > 2.5) {
        imageStore(meanLight, texel, vec4(forHalf(past.light.rgb), forHalf(past.light.aaa).r));
        imageStore(meanLean, texel, vec4(forSignedHalf(past.lean.xyz), forHalf(past.lean.www).r));
        imageStore(frames, texel, vec4(min(past.frames, most)));
        return vec4(0.0);
    }

    vec4 light = vec4(texelFetch(sampledLight, sampled, 0).rgb, OCCLUDED ? fetchScene(occlusion, pixel).r : 1.0), mean = mix(past.light, light, 1.0 / count);
    float surprise = distance(light.rgb, past.light.rgb), error = length(vec2(past.lean.w * (count - 1.0), surprise)) / count;
    imageStore(meanLight, texel, vec4(forHalf(mean.rgb), forHalf(mean.aaa).r));
    imageStore(meanLean, texel, vec4(forSignedHalf(mix(past.lean.xyz, texelFetch(sampledLean, sampled, 0).xyz, 1.0 / count)), forHalf(vec3(error)).r));
    imageStore(frames, texel, vec4(sampled == texel ? count : min(count, past.frames)));
    // A frame may have none of the rare, bright samples, so the variance of earlier ones counts too.
    vec2 both = vec2(luminance(light.rgb), luminance(past.light.rgb));
    return past.frames > 0.0 && sampled == texel ? vec4(both, 0.5 * (square(both.x - both.y) + square(past.lean.w) * past.frames / 3.0), 1.0) : vec4(0.0);
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), own = ivec2(gl_LocalInvocationID.xy);
    vec4 sum = vec4(0.0);
    if (inGrid(texel, gatherSize(frame.sceneSize, stride))) {
        Guide guide = fetchGuide(guides, texel);
        if (guide.distance != 0.0) sum = accumulate(texel, guide);
    }
    sums[own.y][own.x] = sum;
    barrier();
    for (int x = 1; x < TREND_TILE && own.x == 0; x++) sum += sums[own.y][x];
    if (own.x == 0) sums[own.y][0] = sum;
    barrier();
    for (int y = 1; y < TREND_TILE && own == ivec2(0); y++) sum += sums[y][0];
    if (own == ivec2(0)) imageStore(trends, ivec2(gl_WorkGroupID.xy), sum);
}
