// Stands a solid of glass in the G-buffer as an unlit surface, with its own depth and motion.
#define VARYING in
#include "frame.glsl"
#include "gbuffer.glsl"
#include "varyings.glsl"

layout(location = 0) out vec4 a;
layout(location = 1) out vec4 b;
layout(location = 2) out vec2 f;

void standInGBuffer() {
    Surface s = blankSurface();
    s.normal = direction(normal);
    s.mask = HAS_VELOCITY;
    s.velocity = motionFrom(gl_FragCoord.xy, previousClip);
    Texel t = packSurface(s);
    a = t.a, b = swapRedBlue(t.b), f = t.f;
}
