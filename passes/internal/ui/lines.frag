#version 460
#include "frame.glsl"

layout(binding = 2) uniform sampler2D sceneDepth;

layout(location = 0) flat in vec3 from; // In output pixels, and depth.
layout(location = 1) flat in vec3 to;
layout(location = 2) flat in vec4 color;
layout(location = 3) flat in float width;

layout(location = 0) out vec4 premultiplied;

// A line is brought this many scene pixels nearer, so that one in a crease shows.
const float BIAS = 1.5;

// A point on a flat surface is never behind all four of the depths around it, however steep
// the surface and wherever the frame's jitter puts them.
bool hidden(vec3 point) {
    ivec2 first = ivec2(floor(point.xy * vec2(frame.sceneSize) / vec2(frame.outputSize) + frame.jitter - 0.5));
    first = clamp(first, ivec2(0), max(frame.sceneSize - 2, 0));
    float farthest = 1.0;
    for (int i = 0; i < 4; i++) farthest = min(farthest, fetchDepth(sceneDepth, first + ivec2(i & 1, i >> 1)));
    float distance = viewDistance(point.z);
    return farthest > 0.0 && distance - BIAS / pixelsPerMetre(distance).x > viewDistance(farthest);
}

void main() {
    vec2 point = gl_FragCoord.xy - vec2(frame.corner);
    vec3 span = to - from;
    vec3 nearest = from + span * saturate(dot(point - from.xy, span.xy) / max(dot(span.xy, span.xy), 1e-12));
    if (distance(from.xy, to.xy) < 1e-3) nearest.z = max(from.z, to.z); // It points at the eye.
    // The overlap of the line with a pixel-wide box.
    float coverage = clamp(0.5 * abs(width) + 0.5 - distance(point, nearest.xy), 0.0, min(abs(width), 1.0));
    if (coverage == 0.0 || width > 0.0 && hidden(nearest)) discard;
    premultiplied = vec4(color.rgb, 1.0) * color.a * coverage;
}
