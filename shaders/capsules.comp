#version 460
// Finds how much of the sun (red) and of the sky (green) capsules leave each pixel.
#include "frame.glsl"
#include "gbuffer.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 1) uniform sampler2D sceneDepth;
layout(binding = 2) uniform sampler2D gbufferA;
layout(binding = 3) readonly buffer Capsules { Capsule capsules[]; };
layout(binding = 4, rg8) uniform writeonly image2D open;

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

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    float depth = fetchDepth(sceneDepth, pixel);
    vec2 left = vec2(1.0);
    if (depth > 0.0) {
        vec3 p = worldPoint(viewPosition(pixel, depth)), n = unpackNormal(fetchScene(gbufferA, pixel));
        for (uint i = 0u; i < frame.capsules; i++) {
            Capsule c = capsules[i];
            vec3 start = c.a - p, along = c.b - c.a, middle = start + 0.5 * along;
            float size = 0.5 * length(along) + c.radius, toward = dot(middle, frame.toSun);
            if (length(middle) < size + AMBIENT_REACH * c.radius) left.y *= 1.0 - skyHidden(start, along, c.radius, n);
            if (c.blocksSun > 0.0 && toward > -size && length(middle - frame.toSun * toward) < size + 2.0 * SUN_RADIUS * abs(toward)) {
                left.x *= 1.0 - sunHidden(start, along, c.radius, n);
            }
        }
    }
    imageStore(open, pixel, vec4(left.x, max(left.y, LEAST_SKY), 0.0, 0.0));
}
