#version 460
// Finds how much of the sun (red) and of the sky (green) capsules leave each pixel.
#include "frame.glsl"
#include "gbuffer.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D sceneDepth;
uniform sampler2D gbufferA;
readonly buffer Capsules { Capsule capsules[]; };
layout(rg8) uniform writeonly image2D open;

layout(push_constant) uniform Constants { uint count; };

const float SUN_RADIUS = radians(3.0); // Far wider than the real one, so that the shapes melt together.
const float AMBIENT_REACH = 12.0;      // In radii.
const float LEAST_SKY = 0.15;

// Where on a segment, from 0 to 1, the origin is nearest.
float nearest(vec3 start, vec3 along) { return saturate(-dot(start, along) / max(dot(along, along), 1e-12)); }

// A sphere hides (r/d)² cos θ of the sky, and an endless cylinder (r/d) cos θ. A capsule lies between.
float skyHidden(vec3 start, vec3 along, float radius, vec3 n) {
    vec3 center = start + along * nearest(start, along);
    float distance = max(length(center), radius), size = radius / distance;
    float hidden = min(size, size * size * (1.0 + 0.64 * length(along) / radius));
    return hidden * saturate(dot(center, n) / distance) * saturate(3.0 - 3.0 / (size * AMBIENT_REACH));
}

// The capsule counts as the sphere on it that lies nearest the ray to the sun.
float sunHidden(vec3 start, vec3 along, float radius, vec3 n) {
    vec3 l = frame.toSun, center = start + along * nearest(start - l * dot(start, l), along - l * dot(along, l));
    float distance = max(length(center), 1e-6), size = asin(min(radius / distance, 1.0));
    float apart = acos(clamp(dot(center, l) / distance, -1.0, 1.0));
    float overlap = (1.0 - smoothstep(abs(size - SUN_RADIUS), size + SUN_RADIUS, apart)) * min(square(size / SUN_RADIUS), 1.0);
    // The skin that a capsule stands in for lies around it, with its centre underneath.
    return overlap * saturate(max(2.0 * dot(center, n) / radius, distance / radius - 2.0));
}

shared uint nearestAway, farthestAway; // Positive floats order as their bits do.
shared uint nearby[MAX_CAPSULES / 32];

// Whether a capsule may hide any of the sky, and any of the sun, from some point in a sphere.
bvec2 reaches(Capsule c, vec3 center, float radius) {
    vec3 middle = 0.5 * (c.a + c.b) - center;
    float size = 0.5 * distance(c.a, c.b) + c.radius + radius, toward = dot(middle, frame.toSun);
    return bvec2(
        length(middle) < size + AMBIENT_REACH * c.radius,
        c.blocksSun > 0.0 && toward > -size && length(middle - frame.toSun * toward) < size + 2.0 * SUN_RADIUS * (abs(toward) + radius));
}

// Marks the capsules that reach the sphere around the work group's surfaces.
void findNearby(float depth) {
    uint thread = gl_LocalInvocationIndex, threads = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
    if (thread == 0u) nearestAway = ~0u, farthestAway = 0u;
    if (thread < MAX_CAPSULES / 32) nearby[thread] = 0u;
    barrier();
    float origin = min(frame.near, 0.0); // An orthographic view may begin behind the eye.
    uint away = floatBitsToUint(max(viewDistance(depth) - origin, 0.0));
    if (depth > 0.0) atomicMin(nearestAway, away), atomicMax(farthestAway, away);
    barrier();
    vec2 corner = vec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy), middle = corner + 0.5 * vec2(gl_WorkGroupSize.xy);
    float near = uintBitsToFloat(nearestAway) + origin, far = uintBitsToFloat(farthestAway) + origin;
    vec3 front = viewPoint(middle, near), back = viewPoint(middle, far), center = worldPoint(0.5 * (front + back));
    float radius = 0.5 * distance(front, back) + distance(back, viewPoint(corner, far));
    for (uint i = thread; i < count && nearestAway != ~0u; i += threads) {
        if (any(reaches(capsules[i], center, radius))) atomicOr(nearby[i / 32u], 1u << i % 32u);
    }
    barrier();
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    float depth = fetchDepth(sceneDepth, pixel);
    findNearby(depth);
    if (!inScene(pixel)) return;
    vec2 left = vec2(1.0);
    vec3 p = worldPoint(viewPosition(pixel, depth)), n = unpackNormal(fetchScene(gbufferA, pixel));
    for (uint word = 0u; word < MAX_CAPSULES / 32; word++) {
        for (uint bits = depth > 0.0 ? nearby[word] : 0u; bits != 0u; bits &= bits - 1u) {
            Capsule c = capsules[32u * word + findLSB(bits)];
            bvec2 hides = reaches(c, p, 0.0);
            if (hides.x) left.y *= 1.0 - skyHidden(c.a - p, c.b - c.a, c.radius, n);
            if (hides.y) left.x *= 1.0 - sunHidden(c.a - p, c.b - c.a, c.radius, n);
        }
    }
    imageStore(open, pixel, vec4(left.x, max(left.y, LEAST_SKY), 0.0, 0.0));
}
