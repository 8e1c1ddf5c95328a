#version 460
// Writes the G-buffer from the visibility buffer.
#include "material.glsl"
#include "deferred.glsl"
#include "visible.glsl"

layout(binding = 36, r11f_g11f_b10f) uniform writeonly image2D sceneColor;
layout(binding = 37, rgb10_a2) uniform writeonly image2D gbufferA;
layout(binding = 38, rgba8) uniform writeonly image2D gbufferB;
layout(binding = 39, rgba8) uniform writeonly image2D gbufferC;
layout(binding = 40, rgba8) uniform writeonly image2D gbufferD;
layout(binding = 41, rgba8) uniform writeonly image2D gbufferE;
layout(binding = 42, rg16) uniform writeonly image2D gbufferF;

void store(ivec2 pixel, vec3 emission, Texel t) {
    uint mask = unpackMask(t.a, t.b);
    imageStore(sceneColor, pixel, vec4(emission, 0.0));
    imageStore(gbufferA, pixel, t.a);
    imageStore(gbufferB, pixel, swapRedBlue(t.b));
    imageStore(gbufferC, pixel, swapRedBlue(t.c));
    if ((mask & HAS_CUSTOM) != 0u) imageStore(gbufferD, pixel, swapRedBlue(t.d));
    if ((mask & HAS_SHADOWS) != 0u) imageStore(gbufferE, pixel, swapRedBlue(t.e));
    if ((mask & HAS_VELOCITY) != 0u) imageStore(gbufferF, pixel, vec4(t.f, 0.0, 0.0));
}

void resolve(ivec2 pixel, ClusterGroup group, uvec3 vertices, Barycentrics weights, Interpolants v) {
    vec2 point = vec2(pixel) + 0.5, velocity = vec2(0.0);
    bool moving = isMoving(group), contact = (instances.at[group.instance].flags & INSTANCE_CONTACT_SHADOW) != 0u;
    if (moving || ONLY_MODEL == MODEL_HAIR) velocity = motionFrom(point, previousClipOf(group, vertices) * weights.at);
    vec3 emission;
    uint m = submeshes.at[group.submesh].material, place = instances.at[group.instance].flags >> INSTANCE_PLACE_SHIFT;
    Texel t = deferredTexel(m, v, evaluateBaseColor(m, v).rgb, place, contact, moving, velocity, emission);
    store(pixel, emission, t);
}
