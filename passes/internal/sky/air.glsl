// The air's make-up, rays through it, and its two tables (Hillaire 2020).
#include "color.glsl"
#include "sky.glsl"

const float TOP = ATMOSPHERE_HEIGHT / 1000.0;

// Both have a row for each height, and the rows crowd toward the ground.
uniform sampler2D opticalDepth;       // To space, by the sine of a ray's elevation.
uniform sampler2D multipleScattering; // The mean radiance of light that has been scattered already, by that of the sun's.

float rowOf(float height) { return sqrt(max(height, 0.0) / TOP); }

struct Medium {
    vec3 air, haze; // What each scatters.
    vec3 extinction;
};

Medium mediumAt(float height) {
    vec2 densities = exp(-max(height, 0.0) / SCALE_HEIGHTS);
    vec3 air = environment.sky.rayleigh * densities.x, haze = environment.sky.mie * densities.y;
    return Medium(air, haze * MIE_ALBEDO, air + haze + environment.sky.ozone * max(1.0 - abs(1000.0 * height - OZONE_HEIGHT) / OZONE_HALF_WIDTH, 0.0));
}

// It starts at a height on the Y axis.
struct AirRay {
    float height;
    vec3 toward;
    bool meetsGround;
    float size;
};

AirRay rayFrom(float height, vec3 toward) {
    bool down = toward.y < horizonAt(height);
    return AirRay(height, toward, down, crossing(height, toward.y, down ? 0.0 : TOP, down ? -1.0 : 1.0));
}

// Which way is up at a distance along a ray, and in w the height there.
vec4 placeOn(AirRay r, float distance) {
    vec3 p = r.toward * distance + vec3(0.0, GROUND_RADIUS + r.height, 0.0);
    return vec4(normalize(p), length(p) - GROUND_RADIUS);
}

// The middle and the length of a step. They lengthen, since the air is densest near the start.
vec2 stepOn(AirRay r, float i, float count) { return vec2(i * i + i + 0.5, 2.0 * i + 1.0) * r.size / (count * count); }

// The share of light that a step scatters, for each unit of its medium's coefficient.
vec3 stoppedOver(Medium m, float size) {
    vec3 depth = m.extinction * size;
    return size * vec3(stoppedPerDepth(depth.r), stoppedPerDepth(depth.g), stoppedPerDepth(depth.b));
}

vec3 depthToSpace(float height, float sine) {
    float horizon = horizonAt(height);
    vec2 at = vec2(sqrt(max(sine - horizon, 0.0) / (1.0 - horizon)), rowOf(height));
    return textureLod(opticalDepth, tablePoint(at, textureSize(opticalDepth, 0)), 0.0).rgb;
}

vec3 sunlightAt(float height, float sine) {
    return exp(-depthToSpace(height, sine)) * smoothstep(-1.0, 1.0, (sine - horizonAt(height)) / environment.sky.sunRadius);
}

vec3 multipleAt(float height, float sine) {
    vec2 at = vec2(0.5 + 0.5 * sign(sine) * sqrt(abs(sine)), rowOf(height));
    return textureLod(multipleScattering, tablePoint(at, textureSize(multipleScattering, 0)), 0.0).rgb / SKY_GAIN;
}
