// Chooses directions toward the sources of light. It follows rays.glsl.
#include "emitters.glsl"
#include "environment.glsl"
#include "falloff.glsl"

layout(binding = 7) readonly buffer SceneLights { Light sceneLights[]; };
layout(binding = 8) readonly buffer SkyTable { float skyUpTo[]; };
layout(binding = 17) readonly buffer LampNodes { LampNode lampNodes[]; };

struct LightSample {
    vec3 l;
    float distance;
    vec3 lux;      // Divided by the probability of the sample.
    float density; // For each steradian. It is 0 for a light that no path can meet.
    bool casts;
    uint ray;      // The flags of one toward it.
};

// Some light that counts if it gets along a ray. One of no length needs no tracing.
struct ShadowRay {
    Ray ray;
    vec3 light;
};

vec3 arriving(ShadowRay s) { return max(s.ray.reach != 0.0 ? s.light * transmittance(s.ray) : s.light, 0.0); }

const float FAR = 1e30;

// How far from a triangle a ray must start, so as not to meet it again.
float roundingAt(mat3 corners) { return 1e-6 * largest(max(abs(corners[0]), max(abs(corners[1]), abs(corners[2])))) + 1e-12 + rayScene.rounding; }

float powerHeuristic(float own, float other) { return own > 0.0 ? 1.0 / (1.0 + square(other / own)) : 1.0; }

LightSample noLight() { return LightSample(vec3(0.0), 0.0, vec3(0.0), 0.0, false, 0u); }

// What a sample comes to on a mesh that has these flags in its appearance.
LightSample receivedBy(uint appearance, LightSample s) {
    if ((appearance & ~(s.ray >> CASTING_SHIFT) & ALL_LAYERS) == 0u) s.lux = vec3(0.0);
    if ((appearance & APPEARANCE_UNSHADOWED) != 0u && s.ray != 0u) s.casts = false;
    return s;
}

LightSample sampleSun(Light sun, vec2 u) {
    return LightSample(normalize(basisAround(-sun.direction) * vec3(sun.extent * onDisc(u), 1.0)), FAR, sun.color, 0.0, sun.faces != 0u, rayToward(sun));
}

// Goes down the tree of lamps to a leaf, and returns its first. The chance is 0 if none reaches the point.
uint chooseLamps(vec3 p, inout float u, out float chance) {
    uint node = 0u, first = rayScene.suns;
    chance = 1.0;
    for (uint span = rayScene.lampSpan / 4u; span >= LEAF_LAMPS; span /= 4u) {
        float sum = 0.0, chosenWeight = 0.0;
        uint chosen = 0u;
        for (uint k = 0u; k < 4u; k++) {
            LampNode child = lampNodes[4u * node + 1u + k];
            float gap = distance(p, clamp(p, child.low, child.high)), nearness = 1.0 - gap / child.range;
            if (child.strength == 0.0 || nearness <= 0.0) continue;
            float weight = child.strength * nearness / (square(gap + 0.25 * distance(child.low, child.high)) + 1e-12);
            if (takes(weight / (sum += weight), u)) chosen = k, chosenWeight = weight;
        }
        node = 4u * node + 1u + chosen, first += chosen * span, chance *= chosenWeight / max(sum, 1e-30);
    }
    return first;
}

struct ChosenLight {
    uint index;
    float odds; // The inverse of its chance, or 0 if no light reaches the point.
};

// Picks a lamp, or else a sun, by the light that it would give with no shadow. Those behind the normal count for a share.
ChosenLight chooseLight(bool lamp, vec3 p, vec3 n, float behind, float u) {
    float chance = 1.0, sum = 0.0, chosenWeight = 1.0;
    uint first = lamp ? chooseLamps(p, u, chance) : 0u, end = lamp ? min(first + LEAF_LAMPS, rayScene.lights) : rayScene.suns, chosen = 0u;
    for (uint i = first; i < end && chance > 0.0; i++) {
        Light light = sceneLights[i];
        vec3 l = -light.direction, lux = light.color;
        if (lamp) lux = lampLux(light, p, l);
        float angle = !lamp ? light.extent : SHAPED_LIGHTS ? min(light.extent / max(distance(light.position, p), 1e-9), 1.5) : 0.0;
        float weight = largest(lux) * max(min(dot(n, l) + angle, 1.0), behind);
        if (weight > 0.0 && takes(weight / (sum += weight), u)) chosen = i, chosenWeight = weight;
    }
    return ChosenLight(chosen, sum / (chosenWeight * max(chance, 1e-30)));
}

LightSample sampleChosen(bool lamp, ChosenLight chosen, vec3 p, vec2 u) {
    if (chosen.odds == 0.0) return noLight();
    Light light = sceneLights[chosen.index];
    light.color *= chosen.odds;
    if (!lamp) return sampleSun(light, u);
    LampPoint point = sampleLamp(light, p, u);
    return LightSample(point.l, point.distance, point.lux, 0.0, light.faces != 0u, rayToward(light));
}

LightSample sampleLights(bool lamp, vec3 p, vec3 n, float behind, float u, vec2 point) {
    return sampleChosen(lamp, chooseLight(lamp, p, n, behind, u), p, point);
}

LightSample sampleEmission(vec3 p, float choice, vec2 point) {
    Hit hit = sampleEmitter(choice, point);
    mat3 corners = cornersAt(hit);
    Interpolants v = interpolantsAt(hit);
    uint m = materialAt(hit);
    vec3 offset = v.position - p, outward = cross(corners[1] - corners[0], corners[2] - corners[0]);
    outward *= dot(outward, v.normal) < 0.0 ? -1.0 : 1.0;
    float density = emitterDensity(hit, corners, offset);
    if ((appearanceFlagsOf(hit.instance) & ~unseenLayers & ALL_LAYERS) == 0u) return noLight();
    if (!(density > 0.0) || dot(outward, offset) > 0.0 && !hasFlag(m, MATERIAL_DOUBLE_SIDED)) return noLight();
    float alpha = evaluateAlpha(m, v), coverage = hasFlag(m, MATERIAL_BLENDED) ? saturate(alpha) : step(materials.at[m].alphaCutoff, alpha);
    vec3 radiance = materials.at[m].emissive * readMap(m, MAP_EMISSIVE, v.at).rgb * coverage;
    float margin = roundingAt(corners) / max(abs(dot(direction(outward), direction(offset))), 1e-3);
    return LightSample(direction(offset), 0.9999 * length(offset) - margin, radiance / density, density, true, 0u);
}

float skyDensityIn(ivec2 cell, float v) {
    int i = cell.y * SKY_COLUMNS + cell.x;
    return (skyUpTo[i] - (i > 0 ? skyUpTo[i - 1] : 0.0)) * float(SKY_COLUMNS * SKY_ROWS) / (2.0 * PI * PI * max(sin(PI * v), 1e-6));
}

float skyDensity(vec3 l) {
    vec2 uv = panoramaPoint(inEnvironment(l));
    return rayScene.hasSkyTable != 0u ? skyDensityIn(min(ivec2(uv * vec2(SKY_COLUMNS, SKY_ROWS)), ivec2(SKY_COLUMNS, SKY_ROWS) - 1), uv.y) : 0.0;
}

LightSample sampleSky(float choice, vec2 point) {
    int cell = 0;
    for (int span = SKY_COLUMNS * SKY_ROWS / 2; span > 0; span /= 2) cell += skyUpTo[cell + span - 1] > choice ? 0 : span;
    ivec2 at = ivec2(cell % SKY_COLUMNS, cell / SKY_COLUMNS);
    vec2 uv = (vec2(at) + point) / vec2(SKY_COLUMNS, SKY_ROWS);
    float around = 2.0 * PI * (uv.x - 0.5), density = skyDensityIn(at, uv.y);
    vec3 d = vec3(sin(PI * uv.y) * sin(around), cos(PI * uv.y), -sin(PI * uv.y) * cos(around));
    vec3 l = vec3(environment.turn.x * d.x + environment.turn.y * d.z, d.y, environment.turn.x * d.z - environment.turn.y * d.x);
    return density > 0.0 ? LightSample(l, FAR, backdropRadiance(l) / density, density, true, 0u) : noLight();
}
