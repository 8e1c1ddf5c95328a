// The light that flashlights send by way of other surfaces, from the virtual lights.
#include "frame.glsl"

readonly buffer VirtualLights { VirtualLight virtualLights[]; };

// A matte disc, whose size keeps it finite from close by.
vec3 luxFrom(VirtualLight disc, vec3 p, vec3 n) {
    vec3 d = p - disc.position;
    float distance2 = dot(d, d) + 1e-8;
    return disc.flux * (max(dot(d, disc.normal), 0.0) * max(-dot(d, n), 0.0) / (PI * distance2 * (distance2 + disc.spread)));
}

// From some radii away, a quadrant's one light takes over from those of its blocks.
vec3 bouncedLux(vec3 p, vec3 n) {
    const uint IN_QUADRANT = BOUNCE_BLOCKS / 4;
    vec3 sum = vec3(0.0);
    for (uint quadrant = 0u; quadrant < 4u * flashlights; quadrant++) {
        uint first = quadrant * (1u + IN_QUADRANT);
        VirtualLight whole = virtualLights[first];
        float distance2 = dot(p - whole.position, p - whole.position), far = smoothstep(9.0, 16.0, distance2 / whole.spread);
        vec3 lux = far * luxFrom(whole, p, n);
        for (uint i = 1u; far < 1.0 && i <= IN_QUADRANT; i++) lux += (1.0 - far) * luxFrom(virtualLights[first + i], p, n);
        sum += lux * saturate(1.0 - square(distance2 / square(whole.range)));
    }
    return sum;
}
