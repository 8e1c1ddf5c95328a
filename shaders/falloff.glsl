#ifndef FALLOFF_GLSL
#define FALLOFF_GLSL
#include "frame.glsl"

// The lux for each candela of a point or spot light, and the direction to it.
float falloff(Light light, vec3 p, out vec3 l) {
    l = light.position - p;
    float distance2 = max(dot(l, l), 1e-8);
    l *= inversesqrt(distance2);
    float cone = saturate(dot(-l, light.direction) * light.cone.x + light.cone.y);
    return saturate(1.0 - square(distance2 / square(light.range))) * cone * cone / distance2;
}

// The lux that a lamp gives a point that faces it, as if it all came from l.
vec3 lampLux(Light lamp, vec3 p, out vec3 l) { return lamp.color * falloff(lamp, p, l); }

// A point of a lamp, as another sees it.
struct LampPoint {
    vec3 l;
    float distance;
    vec3 lux; // Divided by the probability of the sample.
};

LampPoint sampleLamp(Light lamp, vec3 p, vec2 u) {
    LampPoint s;
    s.lux = lampLux(lamp, p, s.l), s.distance = distance(lamp.position, p);
    return s;
}

#endif
