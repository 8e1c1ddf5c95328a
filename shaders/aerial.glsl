// Aerial perspective: what the physical sky's air does to light on its way to the eye. The air's density
// is integrated exactly. It is lit as it is at the scene, by the sun and by the mean of the sky.
#ifndef AERIAL_GLSL
#define AERIAL_GLSL
#include "environment.glsl"
#include "fog.glsl"

const float MIE_ALBEDO = 0.01 * MIE_ALBEDO_PERCENT, MIE_ANISOTROPY = 0.01 * MIE_ANISOTROPY_PERCENT;
const vec2 SCALE_HEIGHTS = vec2(RAYLEIGH_HEIGHT, MIE_HEIGHT) / 1000.0;

// No shadow falls on the air, so within so many metres it is left out. A shut room then stays dark.
const float CLEAR_AIR = 100.0;

float rayleighPhase(float cosine) { return 3.0 / (16.0 * PI) * (1.0 + cosine * cosine); }

// The mean densities of air and of haze between two heights above the scene, in kilometres.
vec2 meanDensities(float from, float to) {
    vec2 rise = abs(to - from) / SCALE_HEIGHTS;
    return exp(-(environment.sky.height + min(from, to)) / SCALE_HEIGHTS) * vec2(stoppedPerDepth(rise.x), stoppedPerDepth(rise.y));
}

struct Veil {
    vec3 transmittance;
    vec3 light; // In cd/m².
};

// For a point that is a distance away from the eye, which lies toward v.
Veil airBefore(vec3 p, vec3 v, float distance) {
    if (environment.sky.aerial == 0u || distance <= CLEAR_AIR) return Veil(vec3(1.0), vec3(0.0));
    vec2 heights = max(vec2(p.y, p.y + v.y * distance) + frame.origin.y, 0.0) / 1000.0;
    vec2 columns = meanDensities(heights.x, heights.y) * (distance - CLEAR_AIR) / 1000.0;
    vec3 air = environment.sky.rayleigh * columns.x, haze = environment.sky.mie * columns.y, toSun = environment.sky.toSun;
    vec3 around = 0.5 * (diffuseSky(v) + diffuseSky(-v)), sunlight = environment.sky.sunlight, transmittance = exp(-air - haze);
    vec3 source = air * (around + sunlight * rayleighPhase(dot(v, toSun))) + haze * MIE_ALBEDO * (around + sunlight * phase(MIE_ANISOTROPY, toSun, v));
    return Veil(transmittance, source / max(air + haze, 1e-20) * (1.0 - transmittance));
}

// The same for a position in view space.
Veil airBefore(vec3 position) { return airBefore(worldPoint(position), worldVector(viewToEye(position)), orthographic() ? -position.z : length(position)); }

vec3 veiled(vec3 preExposed, Veil air) { return preExposed * air.transmittance + air.light * preExposure(); }

#endif
