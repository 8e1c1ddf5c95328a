// The light that a lamp sends to a point.
#ifndef FALLOFF_GLSL
#define FALLOFF_GLSL
#include "frame.glsl"
#include "textures.glsl"

// Set for a scene in which some light has a size, a cookie or a profile.
#ifdef NO_SHAPED_LIGHTS
const bool SHAPED_LIGHTS = false;
#else
layout(constant_id = SHAPED_CONSTANT) const bool SHAPED_LIGHTS = false;
#endif

#include "lamp_shape.glsl"

// The share of a lamp's light that its range and its cone leave.
float fade(Light lamp, vec3 l, float distance2) {
    float cone = saturate(dot(-l, lamp.direction) * lamp.cone.x + lamp.cone.y);
    return saturate(1.0 - square(distance2 / square(lamp.range))) * cone * cone;
}

// The lux for each candela of a lamp that is taken for a point, and the direction to it.
float falloff(Light lamp, vec3 p, out vec3 l) {
    l = lamp.position - p;
    float distance2 = max(dot(l, l), 1e-8);
    l *= inversesqrt(distance2);
    return fade(lamp, l, distance2) / distance2;
}

// The candela that a lamp's cookie or profile sends toward what sees it along l. A cookie is blurred over some angle.
vec3 candelaFrom(Light lamp, vec3 l, float angle) {
    if (!SHAPED_LIGHTS || lamp.pattern == 0u) return lamp.color;
    vec3 d = -l * mat3(lamp.across, cross(lamp.across, lamp.direction), lamp.direction);
    bool profile = lamp.cone.x == 0.0;
    vec2 uv = !profile ? 0.5 + vec2(0.5, -0.5) * d.xy / max(d.z, 1e-6) :
        vec2(atan(d.y, d.x + 1e-12) / (2.0 * PI), atan(length(d.xy), d.z) / PI * (1.0 - 1.0 / PROFILE_ROWS)) + 0.5 / vec2(PROFILE_COLUMNS, PROFILE_ROWS);
    float texels = profile ? 0.0 : 0.5 * angle * length(lamp.across) * float(textureSize(textureAt(lamp.pattern), 0).x) / max(d.z, 1e-6);
    vec4 texel = textureLod(textureAt(lamp.pattern), uv, log2(max(texels, 1.0)));
    return lamp.color * (profile ? texel.rrr : texel.rgb * texel.a);
}

// The angle that a pixel's patch of surface spans, as a lamp sees it.
float pixelAngle(Light lamp, vec3 p) {
#ifdef FINEST_COOKIES // For the surfaces that rays meet, which have no pixel.
    return 0.0;
#else
    return frame.textureScale.y / abs(pixelsPerMetre(-(frame.worldToView * vec4(p, 1.0)).z).y * distance(lamp.position, p) + 1e-12);
#endif
}

// Whether a lamp's radius, as a point sees it, is past some angle.
bool spans(Light lamp, vec3 p, float angle) { return SHAPED_LIGHTS && lamp.extent > angle * distance(lamp.position, p); }

// Under this angle a float could not tell a lamp's sides apart.
const float POINT_ANGLE = 1e-4;

// The cd/m² that a point sees all over a lamp with a size.
vec3 lampRadiance(Light lamp, vec3 p) {
    vec3 center = lamp.position - p, l = direction(center);
    float share = isFlat(lamp) && dot(center, lamp.direction) >= 0.0 ? 0.0 : fade(lamp, l, dot(center, center));
    return share > 0.0 ? candelaFrom(lamp, l, pixelAngle(lamp, p)) * share / projectedArea(lamp) : vec3(0.0);
}

// The lux that a lamp gives a point that faces it, as if it all came from l.
vec3 lampLux(Light lamp, vec3 p, out vec3 l) {
    float share = falloff(lamp, p, l);
    if (!SHAPED_LIGHTS) return lamp.color * share;
    if (share == 0.0) return vec3(0.0);
    return lamp.shape == SHAPE_POINT ? candelaFrom(lamp, l, pixelAngle(lamp, p)) * share : lampRadiance(lamp, p) * solidAngle(shrunkFor(lamp, p), lamp.position - p);
}

// A point of a lamp, as another sees it.
struct LampPoint {
    vec3 l;
    float distance;
    vec3 lux;      // Divided by the probability of the sample.
    float density; // For each steradian. It is 0 for a point of light.
};

LampPoint sampleLamp(Light lamp, vec3 p, vec2 u) {
    LampPoint s;
    if (spans(lamp, p, POINT_ANGLE)) {
        Light seen = shrunkFor(lamp, p);
        Aim aim = aimAt(seen, lamp.position - p, u);
        return LampPoint(aim.l, distanceAlong(seen, lamp.position - p, aim.l), lampRadiance(lamp, p) * aim.steradians, 1.0 / max(aim.steradians, 1e-20));
    }
    s.lux = lampLux(lamp, p, s.l), s.distance = distance(lamp.position, p), s.density = 0.0;
    return s;
}

#endif
