// The physical sky as the eye sees it: its table, with clouds, stars and the sun's disc drawn over that.
// Lengths are in kilometres. Package atmosphere has the same in float64.
#ifndef SKY_GLSL
#define SKY_GLSL
#include "aerial.glsl"

// By direction, its layers are these. The radiances are for a sun of SKY_GAIN lux.
layout(binding = 18) uniform sampler2DArray skyView;
const int CLEAR_RADIANCE = 0, CLOUD_LIGHT = 1, DEPTH_TO_SPACE = 2;

const float GROUND_RADIUS = PLANET_RADIUS / 1000.0, CLOUD_BASE = CLOUD_HEIGHT / 1000.0;

// The sine of the horizon's elevation, which is negative.
float horizonAt(float height) { return -sqrt(max(height, 0.0) * (2.0 * GROUND_RADIUS + height)) / (GROUND_RADIUS + height); }

// The distance at which a ray passes a height: with a side of 1 on its way up, and with -1 on its way down.
float crossing(float from, float sine, float to, float side) {
    float b = (GROUND_RADIUS + from) * sine;
    return max(side * sqrt(max(b * b + (to - from) * (2.0 * GROUND_RADIUS + to + from), 0.0)) - b, 0.0);
}

// A table has texels at both ends of each axis, so that it needs no wrapping.
vec2 tablePoint(vec2 unit, ivec2 size) { return (saturate(unit) * vec2(size - 1) + 0.5) / vec2(size); }

// The table's azimuth is the world's. Its rows crowd toward the horizon, which lies between the middle two.
vec3 readSkyView(vec3 d, int layer) {
    ivec2 size = textureSize(skyView, 0).xy;
    vec2 at = panoramaPoint(d);
    float horizon = acos(horizonAt(environment.sky.height)) / PI, pole = step(horizon, at.y);
    at.y = mix(0.5, pole, max(sqrt(saturate((at.y - horizon) / (pole - horizon))), 1.0 / float(size.y - 1)));
    return textureLod(skyView, vec3(tablePoint(at, size), layer), 0.0).rgb;
}

float latticeValue(ivec2 cell) {
    uvec2 wrapped = uvec2(cell) % CLOUD_PERIOD;
    return float(hashed(wrapped.x + wrapped.y * CLOUD_PERIOD + 1u) >> 8) / 16777216.0;
}

// Each octave is turned, by a matrix of whole numbers so that it repeats with the first.
float cloudNoise(vec2 p) {
    const float WEIGHTS[] = float[](0.5, 0.26, 0.13, 0.07, 0.04);
    float sum = 0.0;
    for (int i = 0; i < WEIGHTS.length(); i++) {
        ivec2 cell = ivec2(floor(p));
        vec2 t = smoothstep(0.0, 1.0, fract(p));
        vec2 left = vec2(latticeValue(cell), latticeValue(cell + ivec2(0, 1))), right = vec2(latticeValue(cell + ivec2(1, 0)), latticeValue(cell + 1));
        sum += WEIGHTS[i] * dot(mix(left, right, t.x), vec2(1.0 - t.y, t.y));
        p = vec2(2.0 * p.x - p.y + 0.3, p.x + 2.0 * p.y + 0.7);
    }
    return sum;
}

// The radiance of air and clouds, and in alpha the share of what is behind the clouds that shows.
vec4 cloudySky(vec3 d) {
    Sky sky = environment.sky;
    vec3 behind = readSkyView(d, CLEAR_RADIANCE);
    if (d.y <= 0.0 || sky.cloudThreshold >= 1.0) return vec4(behind, 1.0);
    float distance = crossing(sky.height, d.y, sky.height + CLOUD_BASE, 1.0);
    float thickness = max(cloudNoise(d.xz * distance / sky.cloudCell - sky.cloudOffset) - sky.cloudThreshold, 0.0);
    // A thick cloud is darker underneath, and a thin edge shines toward the sun.
    float lining = 2.0 * phase(0.7, sky.toSun, -d) * exp(-10.0 * thickness) * (1.0 - sky.overcast), opacity = smoothstep(0.0, 0.14, thickness);
    vec3 cloud = readSkyView(d, CLOUD_LIGHT) * (0.8 / (1.0 + 4.0 * thickness) + lining);
    vec2 columns = meanDensities(0.0, CLOUD_BASE) * distance;
    return vec4(mix(behind, cloud, opacity * exp(-sky.rayleigh * columns.x - sky.mie * columns.y)), 1.0 - opacity);
}

// One cell in a few of a grid over the sky has a star, as a multiple of the night's glow. A star is
// spread over at least a pixel, and keeps its light.
vec3 stars(vec3 d, float pixelAngle) {
    const float CELLS = 70.0, SMALLEST = 3e-4;
    vec2 at = d.xz / (1.0 + abs(d.y)) * CELLS; // A stereographic map keeps them round.
    uvec2 cell = uvec2(ivec2(floor(at)));
    vec2 place = whiteNoise(cell, 1u), kind = whiteNoise(cell, 2u);
    float cellAngle = (1.0 + abs(d.y)) / CELLS, radius = clamp(0.6 * pixelAngle, SMALLEST, 0.15 * cellAngle);
    float gap = distance(fract(at), 0.3 + 0.4 * place) * cellAngle, flux = kind.x < 0.25 ? 1.5e-5 / pow(4.0 * kind.x + 0.005, 0.8) : 0.0;
    return mix(vec3(1.2, 1.0, 0.7), vec3(0.8, 1.0, 1.3), kind.y) * flux * exp(-square(gap / radius)) / (PI * radius * radius);
}

// In cd/m².
vec3 skyAsSeen(vec3 d, float pixelAngle) {
    Sky sky = environment.sky;
    vec4 air = cloudySky(d);
    float blur = max(0.5 * pixelAngle, 1e-5), radius = max(sky.sunRadius, blur);
    float disc = saturate((radius - distance(d, sky.toSun)) / (2.0 * blur) + 0.5) / (PI * (radius * radius + blur * blur / 3.0));
    vec3 space = (disc + stars(d, pixelAngle) * sky.glow.g) * exp(-readSkyView(d, DEPTH_TO_SPACE)) * step(horizonAt(sky.height), d.y);
    return (air.rgb + space * SKY_GAIN * air.a * (1.0 - sky.overcast)) * environment.tint;
}

#endif
