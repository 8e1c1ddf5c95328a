#version 460
// Fills the table that sky.glsl reads, by marching a ray from the scene in each direction.
#include "air.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(rgba16f) uniform writeonly image2DArray table;

const float STEPS = 32.0;
// The share of the light on a whole sheet of cloud that comes through.
const float OVERCAST_TRANSMISSION = 0.35;

// The radiance of a white cloud that lets all light through. A low sun lights the sides of real
// ones, and they scatter all that the sky gives them from every side.
vec3 cloudLight(float sine) {
    float height = environment.sky.height + CLOUD_BASE;
    return sunlightAt(height, sine) * (0.25 + 0.75 * max(sine, 0.0)) / PI + 2.5 * multipleAt(height, sine) + environment.sky.glow;
}

vec3 clearRadiance(AirRay r) {
    Sky sky = environment.sky;
    float ofAir = rayleighPhase(dot(r.toward, sky.toSun)), ofHaze = phase(MIE_ANISOTROPY, sky.toSun, -r.toward);
    vec3 light = vec3(0.0), through = vec3(1.0);
    for (float i = 0.0; i < STEPS; i++) {
        vec2 span = stepOn(r, i, STEPS);
        vec4 place = placeOn(r, span.x);
        Medium m = mediumAt(place.w);
        float sine = dot(place.xyz, sky.toSun);
        vec3 source = (m.air * ofAir + m.haze * ofHaze) * sunlightAt(place.w, sine) + (m.air + m.haze) * multipleAt(place.w, sine);
        light += source * stoppedOver(m, span.y) * through;
        through *= exp(-m.extinction * span.y);
    }
    vec3 end = sky.glow, shown = vec3(1.0);
    if (r.meetsGround) {
        float sine = dot(placeOn(r, r.size).xyz, sky.toSun);
        end = (sunlightAt(0.0, sine) * max(sine, 0.0) / PI + multipleAt(0.0, sine) + sky.glow) * sky.ground;
        shown = mix(vec3(1.0), sky.ground, through);
    }
    light += mix(2.0 * sky.glow, end, through); // The night is brightest where there is most air.
    return mix(light, cloudLight(sky.toSun.y) * shown * OVERCAST_TRANSMISSION, sky.overcast);
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 at = vec2(texel) / vec2(imageSize(table).xy - 1);
    float height = environment.sky.height, row = 1.0 - 2.0 * at.y, elevation = mix(asin(horizonAt(height)), 0.5 * PI * sign(row), row * row);
    float azimuth = 2.0 * PI * (at.x - 0.5), sine = sin(elevation), across = cos(elevation);
    AirRay r = rayFrom(height, vec3(across * sin(azimuth), sine, -across * cos(azimuth)));
    vec3 upAtCloud = placeOn(r, crossing(height, max(sine, 0.0), height + CLOUD_BASE, 1.0)).xyz;
    imageStore(table, ivec3(texel, CLEAR_RADIANCE), vec4(forHalf(SKY_GAIN * clearRadiance(r)), 0.0));
    imageStore(table, ivec3(texel, CLOUD_LIGHT), vec4(forHalf(SKY_GAIN * cloudLight(dot(upAtCloud, environment.sky.toSun))), 0.0));
    imageStore(table, ivec3(texel, DEPTH_TO_SPACE), vec4(forHalf(depthToSpace(height, sine)), 0.0));
}
