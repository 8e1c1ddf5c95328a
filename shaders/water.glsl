// The custom material of package asset/water. It uses only what a host's may, so a copy is a start for another.
//
// parameters[0] is the waves' height and length, and the way that they go in X and Z. The X of
// parameters[1] is the metres of water that hide its bed.
#include "include/keel/surface.glsl"

struct WaterWaves {
    float height;
    vec2 slope;
    float lostSlopes; // The mean square slope of the waves that are too short to show.
};

// A sum of deep-water waves, each shorter than the last and further from the wind. Their crests are
// pointed, as Stokes found, and die away to the sides. Extent is the patch that one sample stands for.
WaterWaves waterWaves(KeelPoint p, mat2 extent) {
    const int COUNT = 32;
    const float GRAVITY = 9.81, TURN = 6.2831853, SHORTER = 0.84, LOWER = 0.82, POINTED = 0.2;
    WaterWaves sum = WaterWaves(0.0, vec2(0.0), 0.0);
    vec2 wind = p.parameters[0].zw, at = p.position.xz;
    // The significant height is four standard deviations. A wave's variance is about a quarter of its amplitude squared.
    float amplitude = 0.5 * p.parameters[0].x * sqrt(1.0 - LOWER * LOWER), number = TURN / p.parameters[0].y;
    for (int i = 0; i < COUNT; i++, amplitude *= LOWER, number /= SHORTER) {
        float dice = fract(0.618034 * float(i) + 0.5), angle = (2.0 * dice - 1.0) * min(0.9 + 0.09 * float(i), 2.2);
        vec2 along = mat2(wind, -wind.y, wind.x) * vec2(cos(angle), sin(angle)), across = vec2(-along.y, along.x);
        float shown = 1.0 - smoothstep(0.7, 2.0, number * length(along * extent));
        sum.lostSlopes += 0.25 * (1.0 - shown * shown) * amplitude * amplitude * number * number;
        if (shown == 0.0) continue;
        vec2 groups = 0.29 * across + (dice - 0.4) * 0.3 * along;
        float beat = sqrt(GRAVITY * number) * p.time, side = number * dot(groups, at) + 0.11 * beat + 5.0 * float(i);
        float phase = number * dot(along, at) - beat + 40.0 * dice + 0.8 * cos(0.61 * side);
        float c = cos(phase), s = sin(phase), profile = c + POINTED * (c * c - s * s), size = shown * amplitude * (0.62 + 0.38 * sin(side));
        vec2 phaseSlope = along - 0.8 * 0.61 * sin(0.61 * side) * groups;
        sum.height += size * profile;
        sum.slope += number * (shown * amplitude * 0.38 * cos(side) * profile * groups - size * s * (1.0 + 4.0 * POINTED * c) * phaseSlope);
    }
    return sum;
}

void keelVertex(KeelPoint p, inout KeelVertex v) {
    v.offset.y = waterWaves(p, mat2(p.footprint)).height;
    v.normal = p.normal; // Each pixel has its own, and refraction follows the difference.
}

float waterNoise(vec2 at) {
    vec2 t = smoothstep(0.0, 1.0, fract(at));
    uvec4 cells = uvec4(ivec4(floor(at), floor(at) + 1.0)), bits = cells.xzxz * 0x9e3779b1u + cells.yyww * 0x85ebca77u;
    vec4 corners = vec4((bits ^ bits >> 15) * 0x2c1b3c6du >> 8) / 16777216.0;
    return mix(mix(corners.x, corners.y, t.x), mix(corners.z, corners.w, t.x), t.y);
}

// Foam gathers where the water is shallower than the waves are high.
float waterFoam(KeelPoint p, WaterWaves waves) {
    float height = p.parameters[0].x, shallow = 1.0 - p.behind * max(abs(p.toEye.y), 0.15) / (0.6 * height + 1e-6);
    if (shallow <= 0.0) return 0.0;
    vec2 at = 9.0 * (p.position.xz + height * waves.slope);
    float lace = 1.0 - abs(waterNoise(at) + 0.5 * waterNoise(2.7 * at + 0.3 * p.time) - 0.75) * 3.0;
    return smoothstep(0.55, 1.2, shallow * (0.6 + 0.6 * mix(lace, 0.5, smoothstep(0.02, 0.08, p.footprint))));
}

void keelSurface(KeelPoint p, inout KeelSurface s) {
    // A pixel covers more of the water along the view than across it. TAA resolves a little less than one.
    vec2 view = dot(p.toEye.xz, p.toEye.xz) > 1e-8 ? normalize(p.toEye.xz) : vec2(1.0, 0.0);
    WaterWaves waves = waterWaves(p, 0.7 * p.footprint * mat2(view / max(abs(p.toEye.y), 0.02), -view.y, view.x));
    // At a low angle the far sides of the waves are hidden, and must not mirror what is under the horizon.
    vec3 normal = normalize(vec3(-waves.slope.x, 1.0, -waves.slope.y));
    float steepest = 0.5 * abs(p.toEye.y) / max(length(p.toEye.xz), 1e-4), away = -dot(normal.xz, view) / normal.y;
    if (away > 0.0) normal.xz += view * normal.y * (away - away * steepest / (away + steepest + 1e-6));
    s.normal = normal;
    s.roughness = sqrt(sqrt(pow(s.roughness, 4.0) + waves.lostSlopes));
    s.baseColor = mix(s.baseColor, vec3(1.0), exp(-4.0 * p.behind * max(abs(p.toEye.y), 0.15) / p.parameters[1].x));

    // Nothing passes through a metal, and a rough white one is as good as matte.
    float foam = waterFoam(p, waves);
    s.baseColor = mix(s.baseColor, vec3(0.8), foam), s.metallic = foam, s.roughness = mix(s.roughness, 1.0, foam);
}
