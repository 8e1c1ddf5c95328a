#version 460
// One level of an à-trous filter. Light diffuses between texels of one surface, as far as their noise
// explains their difference. What one gains the other loses, so a rare, bright sample keeps its energy.
#extension GL_EXT_control_flow_attributes : require
#include "gather.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform usampler2D guides;
uniform sampler2D sceneDepth;
uniform usampler2D lastLinks;
uniform sampler2D noisyLight;
uniform sampler2D noisyLean;
layout(rgba16f) uniform writeonly image2D smoothLight;
layout(rgba16f) uniform writeonly image2D smoothLean;

layout(r8ui) uniform writeonly uimage2D links; // A bit for each tap that no wall stands before.

layout(push_constant) uniform Constants { int stride, spacing; };

// In standard errors of a difference.
const float TOLERANCE = 5.0, TOLERANCE_PAST_WALL = 0.3;
// Between the taps of a level, from the levels before. With it each level quarters the variance, as it should.
const float CORRELATION = 0.128;

ivec2 offsetOf(int tap) { return ivec2((tap + tap / 4) % 3, (tap + tap / 4) / 3) - 1; }

// A bit for each tap on the way to which nothing rises from a texel's plane.
uint linksOnScreen(ivec2 texel, ivec2 size, vec3 p, vec3 plane, float slack) {
    uint linked = 0u;
    [[unroll]] for (int tap = 0; tap < 8; tap++) {
        float height = 0.0;
        for (int i = 1; i <= 2; i++) {
            ivec2 pixel = pixelOf(texel, stride) + offsetOf(tap) * (i * stride / 2);
            height = max(height, abs(dot(viewPosition(pixel, fetchDepth(sceneDepth, pixel)) - p, plane)));
        }
        linked |= uint(inGrid(texel + offsetOf(tap), size)) << tap & uint(height < slack * float(stride + 1)) << tap;
    }
    return linked;
}

// The same from the level before, which has each half of the way.
uint linksByHalves(ivec2 texel, ivec2 size) {
    uint linked = 0u;
    [[unroll]] for (int tap = 0; tap < 8; tap++) {
        ivec2 halfway = clamp(texel + offsetOf(tap) * spacing / 2, ivec2(0), size - 1);
        linked |= uint(inGrid(texel + offsetOf(tap) * spacing, size)) << tap & texelFetch(lastLinks, halfway, 0).r;
    }
    return linked & texelFetch(lastLinks, texel, 0).r;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = gatherSize(frame.sceneSize, stride);
    if (!inGrid(texel, size)) return;
    Guide guide = fetchGuide(guides, texel);
    if (guide.distance == 0.0) {
        imageStore(links, texel, uvec4(0u));
        return;
    }
    vec4 light = texelFetch(noisyLight, texel, 0), lean = texelFetch(noisyLean, texel, 0);
    vec3 p = viewPoint(vec2(pixelOf(texel, stride)) + 0.5, guide.distance), plane = mat3(frame.worldToView) * guide.plane;
    float slack = 0.5 / abs(pixelsPerMetre(guide.distance).y), all = 4.0, kept = 4.0, variance = 0.0, errors = 0.0;
    vec4 lightFlow = vec4(0.0);
    vec3 leanFlow = vec3(0.0);
    uint linked = spacing > 1 ? linksByHalves(texel, size) : linksOnScreen(texel, size, p, plane, slack);
    // Nothing is read behind a branch, so that the reads of all the taps overlap.
    [[unroll]] for (int tap = 0; tap < 8; tap++) {
        ivec2 offset = offsetOf(tap), there = clamp(texel + offset * spacing, ivec2(0), size - 1);
        Guide other = fetchGuide(guides, there);
        vec4 lightGap = texelFetch(noisyLight, there, 0) - light, otherLean = texelFetch(noisyLean, there, 0);
        float weight = sameSurface(viewPoint(vec2(pixelOf(there, stride)) + 0.5, other.distance) - p, plane, slack, dot(guide.normal, other.normal));
        bool counts = there == texel + offset * spacing && other.distance != 0.0 && weight != 0.0;
        weight = counts ? weight * (offset.x * offset.y == 0 ? 2.0 : 1.0) : 0.0, lightGap = mix(vec4(0.0), lightGap, bvec4(counts)), otherLean = mix(vec4(0.0), otherLean, bvec4(counts));
        float flow = weight * exp(-dot(lightGap.rgb, lightGap.rgb) / (square((linked >> tap & 1u) != 0u ? TOLERANCE : TOLERANCE_PAST_WALL) * (square(lean.w) + square(otherLean.w)) + 1e-20));
        lightFlow += flow * lightGap, leanFlow += flow * (otherLean.xyz - lean.xyz), variance += square(flow * otherLean.w), errors += flow * otherLean.w;
        all += weight, kept += weight - flow;
    }
    light += lightFlow / all;
    variance = mix(variance + square(kept * lean.w), square(errors + kept * lean.w), spacing > 1 ? CORRELATION : 0.0);
    imageStore(links, texel, uvec4(linked));
    imageStore(smoothLight, texel, vec4(forHalf(light.rgb), light.a));
    imageStore(smoothLean, texel, vec4(forSignedHalf(lean.xyz + leanFlow / all), sqrt(variance) / all));
}
