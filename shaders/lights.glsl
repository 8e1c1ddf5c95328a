// The lights of a view, and their shadows.
#extension GL_EXT_control_flow_attributes : require
#include "falloff.glsl"
#include "light_volume.glsl"

#ifndef SHADOW_FILTER
#define SHADOW_FILTER frame.shadowFilter
#endif

layout(binding = 21) readonly buffer Lights { Light lights[]; };
layout(binding = 22) readonly buffer ShadowViews { ShadowView shadowViews[]; };
layout(binding = 23) uniform sampler2D shadowAtlas;
layout(binding = 14) readonly buffer Unmapped { uint unmapped[]; };
// A grid of froxels over the view, for all that is not in the G-buffer. Its first part has what the cascades
// lack of their sun's shadow, and its second the shadows of all the lights that have no map. Each texel
// is the share of their light that arrives, and in alpha the same without glass and blends.
layout(binding = 15) uniform sampler3D shadowVolume;

const int NO_MAP = -1, MOST_FILTER_RADIUS = 4;

// A point's place in the atlas, and its depth.
vec3 texelOf(ShadowView view, vec3 p) {
    vec4 clip = view.worldToClip * vec4(p, 1.0);
    return vec3(view.origin + (clip.xy / clip.w * 0.5 + 0.5) * view.size, clip.z / clip.w);
}

// Whether something that a map does not hold may cast a shadow near a place in it.
bool lacksCasters(int map, vec2 texel) {
    ivec2 cell = clamp(ivec2((texel - shadowViews[map].origin) / shadowViews[map].size * UNMAPPED_CELLS), 0, UNMAPPED_CELLS - 1);
    return (unmapped[map * UNMAPPED_CELLS + cell.y] >> cell.x & 1u) != 0u;
}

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
    vec2 perTexel = 1.0 / vec2(textureSize(shadowAtlas, 0));
    float lit = 0.0;
    for (int y = 0; y < radius; y++) {
        vec2 rows = vec2(0.0);
        [[unroll]] for (int x = 0; x < MOST_FILTER_RADIUS; x++) {
            if (x >= radius) break;
            vec4 open = step(textureGather(shadowAtlas, (first + 2.0 * vec2(x, y)) * perTexel), vec4(at.z));
            vec2 tent = float(radius) - abs(first.x - center.x + float(2 * x) + vec2(-0.5, 0.5));
            rows += open.wx * tent.x + open.zy * tent.y;
        }
        lit += dot(rows, float(radius) - abs(first.y - center.y + float(2 * y) + vec2(-0.5, 0.5)));
    }
    return lit / square(square(float(radius)));
}

// Cascades hold only what the view needs. This is the nearest point to p that they serve.
vec3 intoView(vec3 p) {
    vec3 view = (frame.worldToView * vec4(p, 1.0)).xyz;
    view.z = min(view.z, -frame.near);
    vec2 side = frame.unproject * (orthographic() ? 1.0 : -view.z), middle = -frame.axis * side;
    return worldPoint(vec3(clamp(view.xy, middle - abs(side), middle + abs(side)), view.z));
}

// For a point in view. Noise dissolves the border between two cascades.
int cascadeAt(Light sun, vec3 p, float noise) {
    float distance = dot(frame.viewToWorld[3].xyz - p, frame.viewToWorld[2].xyz);
    distance += 0.0099 * CASCADE_BLEND_PERCENT * noise * abs(distance);
    uint i = 0u;
    while (i < sun.faces && distance > shadowViews[sun.shadow + i].reach) i++;
    return i < sun.faces ? sun.shadow + int(i) : NO_MAP;
}

float cascadeShadow(Light sun, vec3 p, vec3 n, float noise) {
    int map = cascadeAt(sun, p, noise);
    if (map == NO_MAP) return 1.0;
    ShadowView view = shadowViews[map];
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

// A lamp with six maps has them in the order +X, -X, +Y, -Y, +Z, -Z. L is toward it.
int mapToward(Light lamp, vec3 l) {
    if (lamp.faces != 6u) return lamp.faces == 0u ? NO_MAP : lamp.shadow;
    vec3 size = abs(l);
    int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    return lamp.shadow + 2 * axis + int(l[axis] > 0.0);
}

float localShadow(Light lamp, vec3 p, vec3 n, vec3 l) {
    if (lamp.faces == 0u) return 1.0;
    ShadowView view = shadowViews[mapToward(lamp, l)];
    return filterShadow(view, shadowCoordinates(view, p, n, l));
}

vec4 readShadowVolume(sampler3D volume, vec2 uv, float depth, bool ofCascades) {
    return textureLod(volume, vec3(uv, 0.5 * (clamp(depth, 0.5 / SHADOW_SLICES, 1.0 - 0.5 / SHADOW_SLICES) + float(!ofCascades))), 0.0);
}

// What rays leave of the light of those that cast shadows. It is in half floats, since every light's loop holds it.
struct TracedShadows {
    uvec3 suns; // Of each channel: the sun that has the cascades, and the others.
    uvec2 lamps;
    bool replaceMaps; // Otherwise they hold only what the maps lack.
};

TracedShadows packShadows(vec3 cascaded, vec3 otherSuns, vec3 lamps, bool replaceMaps) {
    return TracedShadows(packHalves(cascaded, otherSuns), uvec2(packHalf2x16(lamps.rg), packHalf2x16(lamps.bb)), replaceMaps);
}

TracedShadows noTracedShadows() { return packShadows(vec3(1.0), vec3(1.0), vec3(1.0), false); }

// A translucent surface must not ask for tints, since it would find its own.
TracedShadows shadowsInVolume(vec3 p, bool tinted) {
    if (!enabled(FEATURE_SHADOW_VOLUME)) return noTracedShadows();
    vec3 place = volumePlace(p);
    vec4 cascaded = readShadowVolume(shadowVolume, place.xy, place.z, true), others = readShadowVolume(shadowVolume, place.xy, place.z, false);
    return tinted ? packShadows(cascaded.rgb, others.rgb, others.rgb, false) : packShadows(cascaded.aaa, others.aaa, others.aaa, false);
}

vec3 shareOfSun(TracedShadows traced, Light sun) { return sun.caster == 0u ? vec3(1.0) : unpackHalves(traced.suns, int(sun.faces == 0u)); }

vec3 shareOfLamp(TracedShadows traced, Light lamp) {
    return lamp.caster == 0u || lamp.faces != 0u && !traced.replaceMaps ? vec3(1.0) : vec3(unpackHalf2x16(traced.lamps.x), unpackHalf2x16(traced.lamps.y).x);
}
