// Chooses directions toward the sources of light.

readonly buffer SkyTable { float skyUpTo[]; };

struct LightSample {
    vec3 l;
    float distance;
    vec3 lux;      // Divided by the probability of the sample.
    float density; // For each steradian. It is 0 for a light that no path can meet.
    bool casts;
};

const float FAR = 1e30, SUN_RADIUS = radians(0.265);
const uint MOST_CANDIDATES = 64u;

LightSample noLight() { return LightSample(vec3(0.0), 0.0, vec3(0.0), 0.0, false); }

LightSample sampleSun(Light sun, vec2 u) {
    return LightSample(normalize(basisAround(-sun.direction) * vec3(SUN_RADIUS * onDisc(u), 1.0)), FAR, sun.color, 0.0, sun.faces != 0u);
}

// Picks a lamp by the light that it would give with no shadow. Of very many, it looks at evenly spaced ones.
LightSample sampleLamp(vec3 p, vec3 n, vec2 u) {
    uint lamps = tracing.lights - tracing.suns, stride = (lamps + MOST_CANDIDATES - 1u) / MOST_CANDIDATES;
    LightSample chosen = noLight();
    float sum = 0.0, chosenWeight = 1.0;
    for (uint i = tracing.suns + uint(u.y * float(stride)); i < tracing.lights; i += stride) {
        vec3 l, lux = lights[i].color * falloff(lights[i], p, l);
        float weight = largest(lux) * (dot(n, l) > 0.0 ? 1.0 : 0.1);
        if (!(weight > 0.0)) continue;
        float share = weight / (sum += weight);
        if (u.x < share) chosen = LightSample(l, distance(lights[i].position, p), lux, 0.0, lights[i].faces != 0u), chosenWeight = weight;
        u.x = min(u.x < share ? u.x / share : (u.x - share) / (1.0 - share), 0.999999);
    }
    chosen.lux *= sum / chosenWeight * float(stride);
    return chosen;
}

LightSample sampleEmission(vec3 p, vec2 choice, vec2 point) {
    Hit hit = sampleEmitter(choice, point);
    mat3 corners = cornersAt(hit);
    Interpolants v = interpolantsAt(hit);
    uint m = materialAt(hit);
    vec3 offset = v.position - p, outward = cross(corners[1] - corners[0], corners[2] - corners[0]);
    outward *= dot(outward, v.normal) < 0.0 ? -1.0 : 1.0;
    float density = emitterDensity(hit, corners, offset);
    if (!(density > 0.0) || dot(outward, offset) > 0.0 && !hasFlag(m, MATERIAL_DOUBLE_SIDED)) return noLight();
    float alpha = evaluateBaseColor(m, v).a, coverage = hasFlag(m, MATERIAL_BLENDED) ? saturate(alpha) : step(materials.at[m].alphaCutoff, alpha);
    vec3 radiance = materials.at[m].emissive * readMap(m, MAP_EMISSIVE, v.at).rgb * coverage;
    float margin = roundingAt(corners) / max(abs(dot(direction(outward), direction(offset))), 1e-3);
    return LightSample(direction(offset), 0.9999 * length(offset) - margin, radiance / density, density, true);
}

float skyDensityIn(ivec2 cell, float v) {
    int i = cell.y * SKY_COLUMNS + cell.x;
    return (skyUpTo[i] - (i > 0 ? skyUpTo[i - 1] : 0.0)) * float(SKY_COLUMNS * SKY_ROWS) / (2.0 * PI * PI * max(sin(PI * v), 1e-6));
}

float skyDensity(vec3 l) {
    vec2 uv = panoramaPoint(inEnvironment(l));
    return tracing.hasSkyTable != 0u ? skyDensityIn(min(ivec2(uv * vec2(SKY_COLUMNS, SKY_ROWS)), ivec2(SKY_COLUMNS, SKY_ROWS) - 1), uv.y) : 0.0;
}

LightSample sampleSky(float choice, vec2 point) {
    int cell = 0;
    for (int span = SKY_COLUMNS * SKY_ROWS / 2; span > 0; span /= 2) cell += skyUpTo[cell + span - 1] > choice ? 0 : span;
    ivec2 at = ivec2(cell % SKY_COLUMNS, cell / SKY_COLUMNS);
    vec2 uv = (vec2(at) + point) / vec2(SKY_COLUMNS, SKY_ROWS);
    float around = 2.0 * PI * (uv.x - 0.5), density = skyDensityIn(at, uv.y);
    vec3 d = vec3(sin(PI * uv.y) * sin(around), cos(PI * uv.y), -sin(PI * uv.y) * cos(around));
    vec3 l = vec3(environment.turn.x * d.x + environment.turn.y * d.z, d.y, environment.turn.x * d.z - environment.turn.y * d.x);
    return density > 0.0 ? LightSample(l, FAR, backdropRadiance(l) / density, density, true) : noLight();
}
