#version 460
// Lights a column of froxels, a thread for each, and sums them from the eye outward. Densities are
// integrated exactly. Only shadows have a history, so a moving lamp or volume leaves no trail.
#define SHADOW_FILTER 1
#include "color.glsl"
#include "environment.glsl"
#include "exposure.glsl"
#include "fog.glsl"
#include "fog_media.glsl"
#include "lights.glsl"

layout(local_size_x = FOG_SLICES) in;

readonly buffer Volumes { Volume volumes[]; };
uniform sampler2D sceneDepth;
uniform sampler2D lastSunlit;
layout(rg16) uniform writeonly image2D sunlit;
layout(rgba16f) uniform writeonly image2D froxels;

layout(push_constant) uniform Constants { Air air; };

const float STILL_MEMORY = 32.0, MOVING_MEMORY = 10.0; // In frames.
const float OPAQUE = 32.0;                             // An optical depth.
const float SUN_TAPS = 2.0, LAMP_TAPS = 4.0, SLICES_BEHIND = 4.0;

shared uint lampsInColumn[(MAX_LIGHTS + 31) / 32];
shared vec4 column[FOG_SLICES];

vec2 cell; // The distance between columns, in screens.

vec3 viewAt(vec2 uv, float distance) { return viewPoint(uv * vec2(frame.sceneSize) + frame.jitter, distance); }

// Where to look up the shadow on a point of a froxel. A surface reads the slices on both sides of it, so
// those just behind it take the shadows of the air before it. Daylight would otherwise come through a wall.
vec3 inOpenAir(vec3 p) {
    vec3 view = (frame.worldToView * vec4(p, 1.0)).xyz;
    vec2 point = vec2(clamp(ivec2(imagePoint(view)), ivec2(0), frame.sceneSize - 1)) + 0.5;
    float surface = viewDistance(fetchDepth(sceneDepth, ivec2(point))), nearer = 0.95 * surface;
    return -view.z > nearer && surface > 0.0 && fogSlice(-view.z) < fogSlice(surface) + SLICES_BEHIND ? worldPoint(viewPoint(point, nearer)) : p;
}

// The share of a froxel that the sun reaches. The history holds a sum of such shares, and their number.
float sunlitShare(vec2 uv, float near, float far, ivec2 texel) {
    vec2 past = vec2(0.0);
    vec4 was = frame.viewToPreviousClip * vec4(viewAt(uv, 0.5 * (near + far)), 1.0);
    if (air.continues != 0u && frame.history != HISTORY_MOVED) {
        past = texelFetch(lastSunlit, texel, 0).rg * STILL_MEMORY;
    } else if (air.continues != 0u && all(lessThan(abs(was.xy), (1.0 + 2.0 * cell) * was.w))) {
        float distance = orthographic() ? viewDistance(was.z) : was.w;
        past = readFroxels(lastSunlit, was.xy / was.w * 0.5 + 0.5, fogSlice(max(distance, 0.0)) + 0.5).rg * STILL_MEMORY;
    }
    past *= min(((frame.history == HISTORY_STILL ? STILL_MEMORY : MOVING_MEMORY) - 1.0) / max(past.y, 1e-3), 1.0);

    vec3 jitter = fract(0.5 + float(frame.sequence & 1023u) * vec3(0.819173, 0.671044, 0.549700));
    float lit = 0.0;
    for (float tap = 0.0; tap < SUN_TAPS; tap++) {
        vec3 p = worldPoint(viewAt(uv + (jitter.xy - 0.5) * cell * (2.0 * tap - 1.0), mix(near, far, (tap + jitter.z) / SUN_TAPS)));
        for (uint i = 0u; i < frame.suns; i++) {
            if (lights[i].faces != 0u) lit += sunShadow(lights[i], inOpenAir(intoView(p)), vec3(0.0), 0.5);
        }
    }
    vec2 sum = past + vec2(lit / SUN_TAPS, 1.0);
    imageStore(sunlit, texel, vec4(sum / STILL_MEMORY, 0.0, 0.0));
    return sum.x / sum.y;
}

// The mean over a segment of what a point or spot light sends back along it. The taps are equal
// angles apart as the light sees them, which integrates the inverse square exactly (Kulla and Fajardo).
vec3 lampOn(Light lamp, Segment s, float width) {
    float nearest = dot(lamp.position - s.start, s.along), miss = distance(lamp.position, s.start + nearest * s.along);
    miss = max(miss, 0.5 * width); // No froxel can show a finer peak.
    float first = atan(-nearest, miss), span = atan(miss * s.size, miss * miss + nearest * (nearest - s.size));
    vec3 sum = vec3(0.0);
    for (float tap = 0.5; tap < LAMP_TAPS; tap++) {
        vec3 p = s.start + s.along * clamp(nearest + miss * tan(first + span * tap / LAMP_TAPS), 0.0, s.size), l;
        p += worldVector(vec3(0.7 * width * discPoint(tap - 0.5, LAMP_TAPS, 0.382 * float(gl_LocalInvocationIndex)), 0.0)); // It smooths a beam's edge.
        float distance2 = square(distance(lamp.position, p));
        vec3 share = lampLux(lamp, p, l) * distance2;
        if (lamp.cone.x != 0.0) share *= distance2 / (distance2 + square(2.5 * width)); // A beam that is thinner than a column would flicker.
        if (largest(share) > 0.0 && lamp.faces != 0u) p = inOpenAir(p), share *= localShadow(lamp, p, vec3(0.0), direction(lamp.position - p));
        sum += share * phase(air.anisotropy, l, -s.along);
    }
    return sum / LAMP_TAPS * span / (miss * s.size);
}

// The radiance toward the eye of a white medium, for each unit of optical depth.
vec3 scattered(Segment s, float sunlit, float width) {
    if (!enabled(FEATURE_LIGHTING)) return vec3(1.0);
    float g = air.anisotropy;
    Surroundings middle = surroundingsOf(s.start + 0.5 * s.size * s.along);
    TracedShadows traced = shadowsInVolume(middle.p, true);
    vec3 sum = vec3(0.0);
    // The two hemispheres give the first two bands of the surroundings, which the phase function weighs by 1 and g.
    for (float side = -1.0; side <= 1.0; side += 2.0) sum += diffuseRadiance(middle, side * s.along) * saturate(0.5 + 0.75 * g * side);
    for (uint i = 0u; i < frame.suns; i++) sum += lights[i].color * shareOfSun(traced, lights[i]) * phase(g, -lights[i].direction, -s.along) * (lights[i].faces != 0u ? sunlit : 1.0);
    for (uint word = 0u; 32u * word < frame.lights; word++) {
        for (uint bits = lampsInColumn[word]; bits != 0u; bits &= bits - 1u) {
            uint i = 32u * word + findLSB(bits);
            if (touches(s, vec4(worldPoint(lights[i].viewSphere.xyz), lights[i].viewSphere.w))) sum += shareOfLamp(traced, lights[i]) * lampOn(lights[i], s, width);
        }
    }
    return sum;
}

void findLamps(Segment ray) {
    for (uint word = gl_LocalInvocationIndex; 32u * word < frame.lights; word += FOG_SLICES) lampsInColumn[word] = 0u;
    barrier();
    for (uint i = frame.suns + gl_LocalInvocationIndex; i < frame.lights; i += FOG_SLICES) {
        if (touches(ray, lights[i].viewSphere)) atomicOr(lampsInColumn[i / 32u], 1u << i % 32u);
    }
    barrier();
}

// Turns each froxel's own light and optical depth into the sums up to it.
void sumColumn() {
    barrier();
    if (gl_LocalInvocationIndex == 0u) {
        vec4 sum = vec4(0.0);
        for (int i = 0; i < FOG_SLICES; i++) column[i] = sum += vec4(column[i].rgb * exp(-sum.a), column[i].a);
    }
    barrier();
}

void main() {
    uint slice = gl_LocalInvocationIndex;
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    cell = 1.0 / vec2(gl_NumWorkGroups.yx - 1u);
    vec2 uv = vec2(gl_WorkGroupID.yx) * cell;
    vec3 origin = viewAt(uv, 0.0), stride = viewAt(uv, 1.0) - origin;
    findLamps(Segment(origin, normalize(stride), 1e9));

    vec2 point = uv * vec2(frame.sceneSize) + frame.jitter;
    float near = unclippedDistance(point, fogDistance(max(float(slice) - 1.0, 0.0))), far = unclippedDistance(point, fogDistance(float(slice)));
    Segment s = Segment(worldPoint(origin + near * stride), worldVector(normalize(stride)), (far - near) * length(stride));
    vec4 medium = vec4(air.color, 1.0) * depthInAir(air, s);
    for (uint i = 0u; i < air.volumes; i++) medium += vec4(volumes[i].color, 1.0) * depthInVolume(volumes[i], s);

    if (medium.a > 1e-7) {
        float width = 2.0 * cell.y * abs(frame.unproject.y) * (orthographic() ? 1.0 : far);
        medium.rgb *= finite(scattered(s, sunlitShare(uv, near, far, texel), width) * preExposure()) * stoppedPerDepth(medium.a);
    } else {
        medium = vec4(0.0);
        imageStore(sunlit, texel, vec4(0.0));
    }
    column[slice] = medium;
    sumColumn();
    float depth = min(column[slice].a, OPAQUE);
    imageStore(froxels, texel, vec4(forHalf(column[slice].rgb / stoppedPerDepth(depth)), forHalf(vec3(depth)).r));
}
