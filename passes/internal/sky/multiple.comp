#version 460
// Tabulates multiple scattering, with a thread for each direction around a texel. Every order past the
// first is taken to scatter evenly, and as much as the last did. They are then a geometric series.
#include "air.glsl"

const uint DIRECTIONS = 64u;
layout(local_size_z = DIRECTIONS) in;

layout(rgba16f) uniform writeonly image2D table;

const float STEPS = 20.0;

shared vec3 firstOrders[DIRECTIONS], ratios[DIRECTIONS];

void main() {
    ivec2 texel = ivec2(gl_WorkGroupID.xy);
    vec2 at = vec2(texel) / vec2(imageSize(table) - 1);
    uint own = gl_LocalInvocationIndex;
    float root = 2.0 * at.x - 1.0, sine = root * abs(root), y = 1.0 - (2.0 * own + 1.0) / DIRECTIONS;
    vec2 across = normalize(discPoint(float(own), 1.0, 0.0)) * sqrt(1.0 - y * y);
    vec3 toSun = vec3(sqrt(max(1.0 - sine * sine, 0.0)), sine, 0.0), once = vec3(0.0), ratio = vec3(0.0), through = vec3(1.0);
    AirRay r = rayFrom(TOP * square(at.y), vec3(across.x, y, across.y));
    for (float i = 0.0; i < STEPS; i++) {
        vec2 span = stepOn(r, i, STEPS);
        vec4 place = placeOn(r, span.x);
        Medium m = mediumAt(place.w);
        vec3 scattered = (m.air + m.haze) * stoppedOver(m, span.y) * through;
        once += scattered * sunlightAt(place.w, dot(place.xyz, toSun)) / (4.0 * PI), ratio += scattered;
        through *= exp(-m.extinction * span.y);
    }
    float onGround = dot(placeOn(r, r.size).xyz, toSun);
    if (r.meetsGround) once += sunlightAt(0.0, onGround) * max(onGround, 0.0) / PI * environment.sky.ground * through;

    firstOrders[own] = once, ratios[own] = ratio;
    barrier();
    if (own != 0u) return;
    for (uint i = 1u; i < DIRECTIONS; i++) once += firstOrders[i], ratio += ratios[i];
    imageStore(table, texel, vec4(forHalf(SKY_GAIN * once / (DIRECTIONS - ratio)), 0.0));
}
