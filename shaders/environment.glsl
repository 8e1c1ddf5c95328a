// Reads the environment's maps. Results are in cd/m².
#ifndef ENVIRONMENT_GLSL
#define ENVIRONMENT_GLSL
#include "frame.glsl"

vec3 backdropRadiance(sampler2D panorama, vec3 d) {
    vec2 uv = vec2(0.5 + atan(d.x, 1e-12 - d.z) / (2.0 * PI), acos(clamp(d.y, -1.0, 1.0)) / PI);
    return textureLod(panorama, uv, 0.0).rgb * frame.environment;
}

// The mean radiance that a matte surface sees.
vec3 diffuseRadiance(samplerCube irradiance, vec3 n) { return textureLod(irradiance, n, 0.0).rgb * frame.environment; }

// A rough lobe leans from the mirror direction toward the normal.
vec3 lobeDirection(vec3 n, vec3 v, float roughness) { return mix(reflect(-v, n), n, square(square(roughness))); }

float lobeLevel(samplerCube prefiltered, float roughness) {
    return float(textureQueryLevels(prefiltered) - 1) * roughness * (2.0 - roughness);
}

vec3 glossyRadiance(samplerCube prefiltered, vec3 lobe, float roughness) {
    return textureLod(prefiltered, lobe, lobeLevel(prefiltered, roughness)).rgb * frame.environment;
}

#endif
