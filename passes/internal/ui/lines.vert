#version 460
// Clips a debug line, and covers it with a quad. The viewport is the view's part of the output.
#include "frame.glsl"
#include "types.glsl"

layout(binding = 1) readonly buffer Lines { Line lines[]; };

layout(location = 0) flat out vec3 from; // In output pixels, and depth.
layout(location = 1) flat out vec3 to;
layout(location = 2) flat out vec4 color;
layout(location = 3) flat out float width;

// Clip space, without jitter.
vec4 project(vec3 world) {
    vec3 view = (frame.worldToView * vec4(world, 1.0)).xyz;
    vec2 xy = view.xy / frame.unproject + frame.axis * (orthographic() ? 1.0 : -view.z);
    return orthographic() ? vec4(xy, (frame.far + view.z) / (frame.far - frame.near), 1.0) : vec4(xy, frame.near, -view.z);
}

// Cuts off what is behind a plane, and reports whether anything is left.
bool clip(inout vec4 a, inout vec4 b, vec4 plane) {
    float da = dot(a, plane), db = dot(b, plane);
    if (da < 0.0 && db < 0.0) return false;
    if (da < 0.0) a = b + (a - b) * (db / (db - da));
    if (db < 0.0) b = a + (b - a) * (da / (da - db));
    return true;
}

const vec2 CORNERS[] = {{-1.0, -1.0}, {1.0, -1.0}, {-1.0, 1.0}, {-1.0, 1.0}, {1.0, -1.0}, {1.0, 1.0}};

void main() {
    Line line = lines[gl_VertexIndex / 6];
    vec2 size = vec2(frame.outputSize);
    float reach = 0.5 * abs(line.width) + 1.0;

    // The sides clip too, since an end on the near plane may lie too far out for a float to place.
    vec2 edge = 1.0 + 2.0 * reach / size;
    precise vec3 shift = line.origin - frame.origin;
    vec4 a = vec4(line.from + shift, 1.0), b = vec4(line.to + shift, 1.0);
    bool seen = clip(a, b, frame.clip);
    a = project(a.xyz), b = project(b.xyz);
    seen = seen && clip(a, b, vec4(0.0, 0.0, -1.0, 1.0)) && clip(a, b, vec4(0.0, 0.0, 1.0, 0.0)) &&
        clip(a, b, vec4(1.0, 0.0, 0.0, edge.x)) && clip(a, b, vec4(-1.0, 0.0, 0.0, edge.x)) &&
        clip(a, b, vec4(0.0, 1.0, 0.0, edge.y)) && clip(a, b, vec4(0.0, -1.0, 0.0, edge.y));
    a.w = max(a.w, a.z), b.w = max(b.w, b.z); // Rounding may have left an end before the near plane.
    from = vec3((a.xy / a.w * 0.5 + 0.5) * size, a.z / a.w);
    to = vec3((b.xy / b.w * 0.5 + 0.5) * size, b.z / b.w);
    color = unpackUnorm4x8(line.color);
    width = line.width;

    vec2 corner = CORNERS[gl_VertexIndex % 6];
    vec2 along = distance(from.xy, to.xy) > 1e-3 ? normalize(to.xy - from.xy) : vec2(1.0, 0.0);
    vec2 point = (corner.x < 0.0 ? from.xy : to.xy) + reach * (corner.x * along + corner.y * vec2(-along.y, along.x));
    gl_Position = vec4(seen ? point / size * 2.0 - 1.0 : vec2(2.0), 0.0, 1.0);
}
