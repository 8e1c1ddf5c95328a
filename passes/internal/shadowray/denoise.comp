#version 460
// Turns the samples into the share of their lights that reaches each pixel. A frame's estimate is the mean of
// the neighbours, and as much of the pixel's own difference from that as its history is long enough to
// average. So a still picture grows sharp, and exact samples are left as they are.
#include "motion.glsl"
#include "samples.glsl"

const int GROUP = 16, RADIUS = 3, SIDE = GROUP + 2 * RADIUS;

layout(local_size_x = GROUP, local_size_y = GROUP) in;

uniform sampler2D sampledShadowed;
uniform sampler2D sampledWhole;
uniform sampler2D lastRatios;
uniform sampler2D lastAges;
layout(rgba16f) uniform writeonly image2D ratios; // In alpha is the luminance of the neighbours' mean, averaged alike.
layout(rg8) uniform writeonly image2D ages;       // The frames that a ratio holds, under its distance's code.

shared uvec4 texels[SIDE * SIDE]; // The halves of a sample.
shared float depths[SIDE * SIDE];
shared uint found; // What some of them are.

const uint NOISY = 1u, EXACT = 2u, UNLIKE = 4u; // Unlike the first.

ShadowSample sampleAt(int i) {
    uvec4 t = texels[i];
    vec2 last = unpackHalf2x16(t.y);
    return ShadowSample(vec3(unpackHalf2x16(t.x), last.x), vec3(unpackHalf2x16(t.z), unpackHalf2x16(t.w).x), last.y);
}

// Steps of 1%, which repeat every 16 octaves.
uint distanceCode(float distance) { return uint(int(floor(64.0 * log2(abs(distance) + 1e-20)))) & 1023u; }

void store(ivec2 pixel, float depth, vec4 ratio, float frames) {
    imageStore(ratios, pixel, vec4(forHalf(min(ratio.rgb, RATIO_SCALE)), forHalf(ratio.aaa).r));
    imageStore(ages, pixel, unpackUnorm4x8(distanceCode(viewDistance(depth)) * (LONGEST_MEMORY + 1u) + uint(frames + 0.5)));
}

vec4 lastRatioAt(vec2 point) { return textureLod(lastRatios, point / vec2(textureSize(lastRatios, 0)), 0.0); }

// Catmull and Rom's filter, less its corners. A moving shadow is resampled in every frame, so a bilinear one would
// blur it more each time, and one that favoured the nearest texel would drag it across the surface.
vec4 cubicRatio(vec2 at) {
    vec2 corner = floor(at) + 0.5, t = fract(at), before = -0.5 * t * (1.0 - t) * (1.0 - t), after = -0.5 * t * t * (1.0 - t);
    vec2 middle = corner + (t + before - 2.0 * after) / (1.0 - before - after);
    vec4 inner = lastRatioAt(middle), weights = vec4(before, after);
    mat4 outer = mat4(lastRatioAt(vec2(corner.x - 1.0, middle.y)), lastRatioAt(vec2(middle.x, corner.y - 1.0)),
        lastRatioAt(vec2(corner.x + 2.0, middle.y)), lastRatioAt(vec2(middle.x, corner.y + 2.0)));
    return inner * (1.0 - dot(weights, vec4(1.0))) + outer * weights;
}

// Returns the frames that it holds. Slack is how much the distance changes within a pixel.
float lastRatio(ivec2 pixel, float depth, float slack, out vec4 ratio) {
    vec2 uv = (vec2(pixel) + 0.5) / vec2(frame.sceneSize);
    if (frame.history == HISTORY_MOVED) uv -= fetchMotion(gbufferA, gbufferB, gbufferF, pixel, depth);
    vec4 clip = frame.viewToPreviousClip * vec4(viewPosition(pixel, depth), 1.0);
    vec2 at = uv * vec2(frame.previousSceneSize) - 0.5;
    float distance = orthographic() ? viewDistance(clip.z) : clip.w, weights = 0.0, frames = 0.0;
    vec4 low = vec4(BRIGHTEST), high = vec4(0.0);
    int found = 0;
    ratio = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 there = ivec2(floor(at)) + ivec2(i & 1, i >> 1);
        vec2 near = 1.001 - abs(at - vec2(there));
        if (any(greaterThanEqual(uvec2(there), uvec2(frame.previousSceneSize)))) continue;
        uint age = packUnorm4x8(texelFetch(lastAges, there, 0)) & 0xffffu, count = age & LONGEST_MEMORY;
        int gap = bitfieldExtract(int(age / (LONGEST_MEMORY + 1u) - distanceCode(distance)), 0, 10);
        if (count == 0u || float(abs(gap)) >= 2.5 + 150.0 * slack / abs(distance)) continue;
        vec4 texel = texelFetch(lastRatios, there, 0);
        float weight = square(near.x * near.y);
        ratio += weight * texel, frames += weight * float(count), weights += weight;
        low = min(low, texel), high = max(high, texel), found++;
    }
    ratio /= max(weights, 1e-30);
    // The outer texels may be of another surface, so the inner four bound the result.
    bool inside = within(ivec4(2, 2, frame.previousSceneSize - 3), ivec2(floor(at)));
    if (frame.history == HISTORY_MOVED && found == 4 && inside && low != high) ratio = clamp(cubicRatio(at), low, high);
    return frames / max(weights, 1e-30);
}

float gentler(float a, float b) { return abs(a) < abs(b) ? a : b; }

void main() {
    if (gl_LocalInvocationIndex == 0u) found = 0u;
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * GROUP;
    mat2x3 first = mat2x3(fetchScene(sampledShadowed, corner).rgb, fetchScene(sampledWhole, corner).rgb);
    uint kinds = 0u;
    barrier();
    for (int i = int(gl_LocalInvocationIndex); i < SIDE * SIDE; i += GROUP * GROUP) {
        ivec2 there = corner - RADIUS + ivec2(i % SIDE, i / SIDE);
        vec4 shadowed = fetchScene(sampledShadowed, there), whole = fetchScene(sampledWhole, there);
        texels[i] = inScene(there) ? uvec4(packHalf2x16(shadowed.xy), packHalf2x16(shadowed.zw), packHalf2x16(whole.xy), packHalf2x16(whole.zw)) : uvec4(0u);
        depths[i] = inScene(there) ? receiverDepth(there) : -1.0;
        kinds |= (shadowed.a > 0.0 ? NOISY : EXACT) | (mat2x3(shadowed.rgb, whole.rgb) != first ? UNLIKE : 0u);
    }
    atomicOr(found, kinds);
    barrier();
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    int own = (int(gl_LocalInvocationID.y) + RADIUS) * SIDE + int(gl_LocalInvocationID.x) + RADIUS;
    ShadowSample s = sampleAt(own);
    float depth = depths[own];
    if ((found & NOISY) == 0u || depth == 0.0) {
        store(pixel, depth, vec4(s.shadowed, luminance(s.shadowed)), largest(s.whole));
        return;
    }

    // Depth is linear across a plane, and neighbours count if they are within a pixel of this one's.
    vec2 gradient = vec2(gentler(depths[own + 1] - depth, depth - depths[own - 1]), gentler(depths[own + SIDE] - depth, depth - depths[own - SIDE]));
    float distance = viewDistance(depth), perMetre = orthographic() ? 1.0 / abs(frame.far - frame.near) : depth / distance;
    float slope = abs(gradient.x) + abs(gradient.y), tolerance = 0.35 * perMetre / abs(pixelsPerMetre(distance).y) + 0.1 * slope + 2e-7 * depth;
    ShadowSample sum = ShadowSample(vec3(0.0), vec3(0.0), 0.0);
    vec3 moments = vec3(0.0);
    ivec4 reach = ivec4(0); // It ends at the first that does not, since a floor may go on behind a wall.
    for (int i = 1; i <= RADIUS && found != NOISY; i++) { // Where all the samples agree, as deep in a shadow, there is nothing to average.
        vec4 gaps = vec4(depths[own - i], depths[own - i * SIDE], depths[own + i], depths[own + i * SIDE]) - depth - float(i) * vec4(-gradient, gradient);
        reach += ivec4(equal(reach, ivec4(i - 1))) * ivec4(lessThan(abs(gaps), vec4(2.0 * tolerance)));
    }
    // In a narrow scene the filter spans fewer columns, so that it stays round in the picture.
    float aspect = float(frame.sceneSize.x * frame.outputSize.y) / float(frame.sceneSize.y * frame.outputSize.x);
    float halfWidth = clamp(aspect * float(RADIUS + 1), 2.0, float(RADIUS + 1));
    reach.xz = min(reach.xz, int(ceil(halfWidth)) - 1);
    for (int y = -reach.y; y <= reach.w; y++) {
        for (int x = -reach.x; x <= reach.z; x++) {
            int i = own + y * SIDE + x;
            float alike = saturate(2.0 - abs(depths[i] - depth - dot(gradient, vec2(x, y))) / tolerance), weight = alike * (halfWidth - float(abs(x))) * float(RADIUS + 1 - abs(y));
            ShadowSample other = sampleAt(i);
            sum = ShadowSample(sum.shadowed + weight * other.shadowed, sum.whole + weight * other.whole, max(sum.noise, alike * other.noise));
            vec2 both = weight * vec2(luminance(other.shadowed), luminance(other.whole));
            moments += both.xxy * both.xyy;
        }
    }
    vec3 mean = ratioOf(sum.shadowed, sum.whole);
    float whole = luminance(sum.whole), level = luminance(sum.shadowed) / max(whole, 1e-30);
    float error = sqrt(max(dot(moments, vec3(1.0, -2.0 * level, level * level)), 0.0)) / max(whole, 1e-18);

    vec4 past = vec4(0.0);
    float frames = tracing.memory > 0.0 ? min(lastRatio(pixel, depth, slope / perMetre, past) + 1.0, tracing.memory) : 1.0;
    if (frame.history == HISTORY_MOVED && sum.noise > 0.0) frames = min(frames, 1.0 + 2.0 * sum.noise);
    if (sum.noise <= 0.01) {
        // Only the faint rim of a penumbra can have no noisy sample.
        if (largest(abs(s.shadowed - s.whole * past.rgb)) > 0.05 * largest(past.rgb) && error > 0.0 || abs(level - past.a) > 0.05 * RATIO_SCALE) frames = 1.0;
    }
    if ((tracing.flags & SCENE_CHANGES) != 0u) {
        float surprise = abs(level - past.a) / (error + 0.02 * max(level, past.a) + 1e-9);
        frames = max(frames / (1.0 + 4.0 * square(max(surprise - 2.0, 0.0))), 1.0);
    }
    vec3 detail = (s.shadowed - s.whole * mean) / (1.0 + 4.0 * sum.noise / square(frames + 1.0));
    store(pixel, depth, max(mix(past, vec4(mean + detail, level), 1.0 / frames), 0.0), whole > 0.0 ? frames : 0.0);
}
