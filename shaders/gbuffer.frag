#version 460
#include "fragment.glsl"
#include "deferred.glsl"

layout(constant_id = 0) const bool CUTOUT = false;
layout(constant_id = 1) const bool MOVING = false;

layout(location = 0) out vec4 sceneColor;
layout(location = 1) out vec4 a;
layout(location = 2) out vec4 b;
layout(location = 3) out vec4 c;
layout(location = 4) out vec4 d;
layout(location = 5) out vec4 e;
layout(location = 6) out vec2 f;

void main() {
    uint material = traits >> MATERIAL_SHIFT, place = instances.at[instance].flags >> INSTANCE_PLACE_SHIFT;
    Interpolants v = fragmentInterpolants(frame.textureScale);
    if (CUTOUT && isHole(material, v, gl_FragCoord.xy)) discard;
    vec3 emission;
    vec2 velocity = MOVING ? motionFrom(gl_FragCoord.xy, previousClip) : vec2(0.0);
    Texel t = deferredTexel(material, v, evaluateBaseColor(material, v).rgb, place, (traits & CASTS_CONTACT_SHADOW) != 0u, MOVING && (traits & IS_MOVING) != 0u, velocity, emission);
    sceneColor = vec4(emission, 0.0);
    a = t.a, b = swapRedBlue(t.b), c = swapRedBlue(t.c), d = swapRedBlue(t.d), e = swapRedBlue(t.e), f = t.f;
}
