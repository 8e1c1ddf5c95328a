#version 460
#include "exposure.glsl"
#include "material.glsl"

layout(constant_id = 0) const bool CUTOUT = false;
layout(constant_id = 1) const bool MOVING = false;
layout(constant_id = 2) const uint ONLY_MODEL = 0u; // If not zero, every material has it.

layout(push_constant) uniform DrawBlock { Draw draw; };

layout(location = 0) in vec4 uv;
layout(location = 1) in vec4 color;
layout(location = 2) in vec3 normal;
layout(location = 3) in vec4 tangent;
layout(location = 4) in vec4 previousClip;
layout(location = 5) in float scale;

layout(location = 0) out vec4 sceneColor;
layout(location = 1) out vec4 a;
layout(location = 2) out vec4 b;
layout(location = 3) out vec4 c;
layout(location = 4) out vec4 d;
layout(location = 5) out vec4 e;
layout(location = 6) out vec2 f;

void main() {
    uint m = draw.material;
    Coordinates at = Coordinates(uv, dFdx(uv) * frame.textureScale.x, dFdy(uv) * frame.textureScale.y);
    vec4 base = evaluateBaseColor(m, at, color);
    if (CUTOUT) {
        // Blending would corrupt packed bits, so coverage is dithered, and TAA resolves it.
        float cutoff = hasFlag(m, MATERIAL_BLENDED) ? max(gradientNoise(gl_FragCoord.xy, frame.sequence), 1e-3) : materials[m].alphaCutoff;
        if (base.a < cutoff) discard;
    }
    vec3 emission;
    uint model = ONLY_MODEL != 0u ? ONLY_MODEL : materials[m].model;
    Surface s = evaluateMaterial(m, model, Interpolants(at, normal, tangent, gl_FrontFacing), base.rgb, emission);
    s.castsContactShadow = (draw.flags & DRAW_CONTACT_SHADOW) != 0u;
    if (MOVING) {
        s.mask |= HAS_VELOCITY;
        s.velocity = motionFrom(gl_FragCoord.xy, previousClip);
    }
    Texel t = packSurface(s);
    sceneColor = vec4(forR11G11B10(emission * preExposure()), 0.0);
    a = t.a, b = t.b, c = t.c, d = t.d, e = t.e, f = t.f;
}
