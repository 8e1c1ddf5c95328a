// The light that arrives from all around, in cd/m²: from the probes whose boxes hold a point, and
// from the environment for the rest. With GI there are no probes, and the volume of indirect light
// says how much of the sky is hidden, and by what light.
#ifndef ENVIRONMENT_GLSL
#define ENVIRONMENT_GLSL
#include "exposure.glsl"
#include "light_volume.glsl"
#include "lobes.glsl"
#include "microfacet.glsl"
#include "textures.glsl"

layout(binding = 20, std140) uniform EnvironmentBlock { Environment environment; };
layout(binding = 19) uniform sampler2D backdrop;
layout(binding = 24) uniform samplerCube skyPrefiltered;
layout(binding = 25) uniform samplerCube skyIrradiance;
layout(binding = 28) uniform sampler2D dfg;
layout(binding = 30) uniform sampler3D lightVolume;

// Where in the environment's maps a direction of the world is.
vec3 inEnvironment(vec3 d) {
    vec2 turn = environment.turn;
    return vec3(turn.x * d.x - turn.y * d.z, d.y, turn.y * d.x + turn.x * d.z);
}

vec2 panoramaPoint(vec3 d) { return vec2(0.5 + atan(d.x, 1e-12 - d.z) / (2.0 * PI), acos(clamp(d.y, -1.0, 1.0)) / PI); }

// The sky's radiance from a direction of the world, without its sun, which is one of the lights.
vec3 backdropRadiance(vec3 d) { return textureLod(backdrop, panoramaPoint(inEnvironment(d)), 0.0).rgb * environment.tint; }

// The same with the sun, for the camera.
vec3 backdropAsSeen(vec3 d) {
    vec4 texel = textureLod(backdrop, panoramaPoint(inEnvironment(d)), 0.0);
    return texel.rgb * environment.tint + texel.a * environment.sunTint;
}

float probeWeight(uint i, vec3 inBox) {
    return environment.probes[i].weight * smoothstep(0.0, 1.0, 1.0 - largest((abs(inBox) - 0.5) * environment.probes[i].fade));
}

vec3 diffuseSky(vec3 n) { return textureLod(skyIrradiance, inEnvironment(n), 0.0).rgb * environment.tint; }

// The share of its mips that a lobe of some roughness skips.
float lobeBlur(float roughness) { return roughness * (2.0 - roughness); }

vec3 glossySky(vec3 lobe, float roughness) {
    return textureLod(skyPrefiltered, inEnvironment(lobe), lobeBlur(roughness) * float(textureQueryLevels(skyPrefiltered) - 1)).rgb * environment.tint;
}

// A point, with what the volume of indirect light says there. Without GI, all the sky is open.
struct Surroundings {
    vec3 p;
    mat3x4 indirect;
};

Surroundings openSurroundings(vec3 p) { return Surroundings(p, mat3x4(vec4(0.0, 0.0, 0.0, 1.0), vec4(0.0), vec4(0.0))); }

Surroundings surroundingsOf(vec3 p) {
    if (!enabled(FEATURE_GI)) return openSurroundings(p);
    vec3 place = volumePlace(p);
    return Surroundings(p, readVolume(lightVolume, place.xy, place.z));
}

// What is left of the sky's light from some direction, with the light of all that hides it.
vec3 withIndirect(vec3 sky, Surroundings here, vec3 toward) {
    mat3x4 v = here.indirect;
    vec3 bounced = v[0].rgb * max(1.0 + 2.0 * dot(v[1].xyz, toward) / max(luminance(v[0].rgb), 1e-12), 0.0);
    return sky * saturate(v[0].a + 2.0 * dot(v[2].xyz, toward)) + bounced / preExposure();
}

// The mean radiance that a matte surface sees.
vec3 diffuseRadiance(Surroundings here, vec3 n) {
    vec3 sum = vec3(0.0), p = here.p;
    float left = 1.0;
    for (uint i = 0u, count = environment.probeCount; i < count; i++) {
        float weight = left * probeWeight(i, vec4(p, 1.0) * environment.probes[i].worldToBox);
        if (weight > 0.0) sum += textureLod(cubeAt(environment.probes[i].irradiance), n, 0.0).rgb * weight;
        left -= weight;
    }
    return sum + withIndirect(diffuseSky(n), here, n) * left;
}

// A rough lobe leans from the mirror direction toward the normal.
vec3 lobeDirection(vec3 n, vec3 v, float roughness) { return mix(reflect(-v, n), n, square(square(roughness))); }

// How far traced rays take over a lobe from its rough estimate. A metal has nothing else to show.
float tracedShare(float roughness, float metallic) { return 1.0 - smoothstep(0.3, 0.45, roughness - 0.3 * metallic); }

// The mean radiance in a lobe.
vec3 glossyRadiance(Surroundings here, vec3 lobe, float roughness) {
    vec3 sum = vec3(0.0), p = here.p;
    float left = 1.0, blur = lobeBlur(roughness);
    for (uint i = 0u, count = environment.probeCount; i < count; i++) {
        vec3 inBox = vec4(p, 1.0) * environment.probes[i].worldToBox;
        float weight = left * probeWeight(i, inBox);
        if (weight == 0.0) continue;
        // The probe is asked for the point where the lobe meets the box, not for the lobe's direction.
        vec3 along = vec4(lobe, 0.0) * environment.probes[i].worldToBox;
        vec3 exits = max(0.5 - sign(along) * inBox, 0.0) / max(abs(along), 1e-9);
        vec3 seen = p + lobe * min(exits.x, min(exits.y, exits.z)) - environment.probes[i].center;
        vec3 at = mix(direction(seen), lobe, roughness * roughness);
        sum += textureLod(cubeAt(environment.probes[i].prefiltered), at, blur * environment.probes[i].lastLevel).rgb * weight;
        left -= weight;
    }
    return sum + withIndirect(glossySky(lobe, roughness), here, lobe) * left;
}

// A stretched lobe is taken as a row of round ones, on microfacets that lean along the tangent.
const float STRETCH_TAPS = 24.0;

struct Tap {
    vec3 lobe;
    float roughness, weight;
};

float tapsOf(Gloss g) { return LOBES && g.anisotropy > 0.0 ? STRETCH_TAPS : 1.0; }

Tap tapOf(Gloss g, vec3 v, float i) {
    if (tapsOf(g) == 1.0) return Tap(lobeDirection(g.n, v, g.roughness), g.roughness, 1.0);
    vec2 alphas = stretchedAlphas(g.roughness, g.anisotropy);
    float blur = max(alphas.y, alphas.x / STRETCH_TAPS), spread = pow(max(alphas.x * sqrt(alphas.x) - blur * sqrt(blur), 1e-9), 2.0 / 3.0);
    mat3 basis = basisAlong(g.n, g.tangent);
    vec3 toEye = vec3((v * basis).xy, max(dot(g.n, v), 1e-3));
    // GGX's slopes along one axis are even in their sine. Beyond these two, they reflect what is under the horizon.
    vec2 ends = (toEye.x + vec2(-1.0, 1.0) * length(toEye.xz)) / (toEye.z * spread), sines = ends * inversesqrt(1.0 + ends * ends);
    float sine = mix(sines.x, sines.y, (i + 0.5) / STRETCH_TAPS);
    vec3 h = normalize(vec3(spread * sine, 0.0, sqrt(1.0 - sine * sine))), l = reflect(-toEye, h);
    return Tap(mix(basis * l, g.n, square(blur)), sqrt(blur), dot(toEye, h) / h.z * unshadowed(alphas, toEye, l) + 1e-9);
}

vec3 glossySky(Gloss g, vec3 v) {
    if (!LOBES) return glossySky(lobeDirection(g.n, v, g.roughness), g.roughness);
    vec4 sum = vec4(0.0);
    for (float i = 0.0; i < tapsOf(g); i++) {
        Tap tap = tapOf(g, v, i);
        sum += tap.weight * vec4(glossySky(tap.lobe, tap.roughness), 1.0);
    }
    return sum.rgb / sum.a;
}

vec3 glossyRadiance(Surroundings here, Gloss g, vec3 v) {
    if (!LOBES) return glossyRadiance(here, lobeDirection(g.n, v, g.roughness), g.roughness);
    vec4 sum = vec4(0.0);
    for (float i = 0.0; i < tapsOf(g); i++) {
        Tap tap = tapOf(g, v, i);
        sum += tap.weight * vec4(glossyRadiance(here, tap.lobe, tap.roughness), 1.0);
    }
    return sum.rgb / sum.a;
}

#endif
