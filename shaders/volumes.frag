#version 460
// Stands a solid of glass in the G-buffer as an unlit surface, with its own depth and motion.
#include "frame.glsl"
#include "gbuffer.glsl"

layout(location = 0) in vec4 uv;
layout(location = 1) in vec4 color;
layout(location = 2) in vec3 normal;
layout(location = 3) in vec4 tangent;
layout(location = 4) in vec4 previousClip;
layout(location = 5) in float scale;

layout(location = 0) out vec4 a;
layout(location = 1) out vec4 b;
layout(location = 2) out vec2 f;

void main() {
    Surface s = blankSurface();
    s.normal = direction(normal);
    s.mask = HAS_VELOCITY;
    s.velocity = motionFrom(gl_FragCoord.xy, previousClip);
    Texel t = packSurface(s);
    a = t.a, b = t.b, f = t.f;
}
