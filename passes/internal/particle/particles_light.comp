#version 460
// Places each sprite on the screen, and lights it once, at its middle.
#include "color.glsl"
#include "aerial.glsl"
#include "environment.glsl"
#include "exposure.glsl"
#include "fog.glsl"
#include "lights.glsl"
#include "particles.glsl"

layout(local_size_x = 64) in;

// As package fx has it.
struct Sprite {
    float position[3], size, streak[3];
    uint color[2];
};

readonly buffer Sprites { Sprite sprites[]; };
readonly buffer Looks { Look looks[]; };
uniform sampler2D froxels;
writeonly buffer Splats { Splat splats[]; };
writeonly buffer Large { uint large[]; };
buffer ParticleTiles PARTICLE_TILES;

layout(push_constant) uniform Constants { uint spriteCount, lookCount; };

const float THINNEST = 1.25; // The radius, in pixels, under which a splat gets fainter instead.
const float FORWARD = 0.35;  // Henyey and Greenstein's g.

Look lookOf(uint sprite) {
    uint low = 0u;
    for (uint high = lookCount; high - low > 1u;) {
        uint middle = (low + high) / 2u;
        if (looks[middle].firstSprite <= sprite) low = middle;
        else high = middle;
    }
    return looks[low];
}

// A large sprite looks at several points, so that it enters a shadow by degrees.
float sunOn(Light sun, vec3 p, float radius) {
    if (sun.faces == 0u) return 1.0;
    float lit = 0.0, taps = radius > 0.05 ? 6.0 : 1.0;
    mat3 across = basisAround(sun.direction);
    for (float i = 0.0; i < taps; i++) lit += sunShadow(sun, intoView(p + across * vec3(0.7 * radius * discPoint(i, taps, 0.0), 0.0)), -sun.direction, 0.5);
    return lit / taps;
}

// The radiance toward v of a cloud that scatters all that it stops.
vec3 scattered(vec3 p, vec3 v, float radius) {
    if (!enabled(FEATURE_LIGHTING)) return vec3(1.0);
    Surroundings here = surroundingsOf(p);
    TracedShadows traced = shadowsInVolume(p, true);
    vec3 sum = 0.5 * (diffuseRadiance(here, vec3(0.0, 1.0, 0.0)) + diffuseRadiance(here, vec3(0.0, -1.0, 0.0)));
    for (uint i = 0u; i < frame.suns; i++) sum += lights[i].color * shareOfSun(traced, lights[i]) * phase(FORWARD, -lights[i].direction, v) * sunOn(lights[i], p, radius);
    for (uint i = frame.suns; i < frame.lights; i++) {
        vec3 l, lux = min(lampLux(lights[i], p, l), lights[i].color / square(max(radius, 0.1))); // The light may be the sprite's own.
        if (largest(lux) > 0.0) sum += lux * shareOfLamp(traced, lights[i]) * phase(FORWARD, l, v) * localShadow(lights[i], p, l, l);
    }
    return sum;
}

vec2 outputPoint(vec3 view) { return screenUV(imagePoint(view)) * vec2(frame.outputSize); }

// The sum of a splat's coverage over the screen.
float weight(float radius, float spine) { return radius * (PI / 3.0 * radius + 16.0 / 15.0 * spine); }

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= spriteCount) return;
    splats[i].radius = 0.0;
    Sprite sprite = sprites[i];
    vec3 p = vec3(sprite.position[0], sprite.position[1], sprite.position[2]), streak = vec3(sprite.streak[0], sprite.streak[1], sprite.streak[2]);
    vec4 color = vec4(unpackUnorm2x16(sprite.color[0]), unpackUnorm2x16(sprite.color[1]));
    vec3 head = (frame.worldToView * vec4(p, 1.0)).xyz, tail = head - mat3(frame.worldToView) * streak;
    float radius = 0.5 * sprite.size, room = -head.z - frame.near;
    if (!(room > 0.0 && room < 1e9 && radius * color.a > 0.0) || isClipped(p)) return;
    if (tail.z - head.z > 0.5 * room) tail = mix(head, tail, 0.5 * room / (tail.z - head.z));

    Splat s;
    float pixels = radius * abs(pixelsPerMetre(-head.z).y) * float(frame.outputSize.y) / float(frame.sceneSize.y);
    s.head = outputPoint(head), s.tail = outputPoint(tail), s.distances = -vec2(head.z, tail.z), s.radius = max(pixels, THINNEST);
    ivec4 box = tilesUnder(s);
    if (min(box.z, box.w) <= 0) return;

    Look look = lookOf(i);
    float spine = distance(s.head, s.tail);
    s.hardness = 1.0 / max(look.softness > 0.0 ? look.softness : radius, 1e-4);
    color.a *= weight(pixels, spine) / weight(s.radius, spine) * saturate(room / radius); // It fades as it meets the lens.
    vec3 radiance = color.rgb * (look.glow + scattered(p, worldVector(viewToEye(head)), radius));
    vec4 fog = fogBefore(froxels, s.head / vec2(frame.outputSize), -head.z);
    Veil air = airBefore(head);
    s.color = vec4(finite((radiance * air.transmittance + air.light * look.hides) * preExposure()) * fog.a + fog.rgb * look.hides, look.hides) * color.a;
    splats[i] = s;
    if (box.z * box.w > MOST_TILES_OF_A_THREAD) large[atomicAdd(largeCount, 1u)] = i;
}
