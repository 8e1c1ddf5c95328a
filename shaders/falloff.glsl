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

#endif
