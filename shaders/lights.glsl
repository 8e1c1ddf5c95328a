// Punctual lights and their shadow maps.
#include "falloff.glsl"

#ifndef SHADOW_FILTER
#define SHADOW_FILTER frame.shadowFilter
#endif

layout(binding = 21) readonly buffer Lights { Light lights[]; };
layout(binding = 22) readonly buffer ShadowViews { ShadowView shadowViews[]; };
layout(binding = 23) uniform sampler2D shadowAtlas;

// The depths of the four texels around a corner of the atlas, in textureGather's order.
vec4 gatherShadow(vec2 corner) { return textureGather(shadowAtlas, corner / vec2(textureSize(shadowAtlas, 0))); }

// Where a point lies in a map: x and y from -1 to 1, and depth. The point is first lifted along n
// by a texel or so for each unit of its length, so that a surface does not shadow itself.
vec3 shadowCoordinates(ShadowView view, vec3 p, vec3 n, vec3 l) {
    float texel = view.texel * (view.worldToClip * vec4(p, 1.0)).w;
    float slope = length(cross(direction(n), l));
    vec4 clip = view.worldToClip * vec4(p + texel * (0.5 + slope) * n, 1.0);
    return clip.xyz / clip.w;
}

// The share of a tent of texels that the point is in front of.
float filterShadow(ShadowView view, vec3 at) {
    int radius = SHADOW_FILTER;
    vec2 center = clamp(view.origin + (at.xy * 0.5 + 0.5) * view.size, view.window.xy + float(radius), view.window.zw - float(radius));
    vec2 first = floor(center + 0.5) - float(radius - 1);
    float lit = 0.0;
    for (int y = 0; y < radius; y++) {
        for (int x = 0; x < radius; x++) {
            vec2 corner = first + 2.0 * vec2(x, y);
            vec4 tent = float(radius) - abs((corner - center).xxyy + vec4(-0.5, 0.5, -0.5, 0.5));
            lit += dot(step(gatherShadow(corner), vec4(at.z)), tent.xyyx * tent.wwzz);
        }
    }
    return lit / square(square(float(radius)));
}

// Cascades hold only what the view needs. This is the nearest point to p that they serve.
vec3 intoView(vec3 p) {
    vec3 view = (frame.worldToView * vec4(p, 1.0)).xyz;
    view.z = min(view.z, -frame.near);
    vec2 side = abs(frame.unproject) * (orthographic() ? 1.0 : -view.z);
    return worldPoint(vec3(clamp(view.xy, -side, side), view.z));
}

// For a point in view. Noise dissolves the border between two cascades.
float cascadeShadow(Light sun, vec3 p, vec3 n, float noise) {
    float distance = dot(frame.viewToWorld[3].xyz - p, frame.viewToWorld[2].xyz);
    distance += 0.0099 * CASCADE_BLEND_PERCENT * noise * abs(distance);
    uint i = 0u;
    while (i < sun.faces && distance > shadowViews[sun.shadow + i].reach) i++;
    if (i == sun.faces) return 1.0;
    ShadowView view = shadowViews[sun.shadow + i];
    vec3 at = shadowCoordinates(view, p, n, -sun.direction);
    return filterShadow(view, vec3(at.xy, max(at.z, 0.0)));
}

// An object with an inset map is in no cascade. Where both hide the sun, it is hidden only once.
float sunShadow(Light sun, vec3 p, vec3 n, float noise) {
    float lit = cascadeShadow(sun, p, n, noise);
    for (uint i = 0u; i < frame.insets && lit > 0.0; i++) {
        ShadowView view = shadowViews[frame.firstInset + i];
        vec3 at = shadowCoordinates(view, p, n, -sun.direction);
        if (max(abs(at.x), abs(at.y)) < 1.0) lit = min(lit, filterShadow(view, vec3(at.xy, max(at.z, 0.0))));
    }
    return lit;
}

// A light with six maps has them in the order +X, -X, +Y, -Y, +Z, -Z.
float localShadow(Light light, vec3 p, vec3 n, vec3 l) {
    if (light.faces == 0u) return 1.0;
    int face = 0;
    if (light.faces == 6u) {
        vec3 size = abs(l);
        int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        face = 2 * axis + int(l[axis] > 0.0);
    }
    ShadowView view = shadowViews[light.shadow + face];
    return filterShadow(view, shadowCoordinates(view, p, n, l));
}
