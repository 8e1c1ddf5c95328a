// What each kind of fluid looks like. It follows fluids_field.glsl.

// Coat is a layer of a surface. Its normal is in the plane's space, and its glow a share of lava's.
struct Coat {
    vec3 color, normal, glow;
    float roughness, cover;
};

// Where a body ends.
const float EDGE = 0.6;

Coat over(Coat top, Coat under) {
    float cover = top.cover + under.cover * (1.0 - top.cover), share = top.cover / max(cover, 1e-6);
    if (top.cover == 0.0) return under; // Exactly, so that leaving a kind out of the shader changes nothing.
    return Coat(mix(under.color, top.color, share), mix(under.normal, top.normal, share), mix(under.glow, top.glow, share),
        mix(under.roughness, top.roughness, share), cover);
}

// From a dull red at 600 °C, to orange at 1200, where it is 1, and on to yellow.
vec3 incandescence(float celsius) {
    float t = clamp((celsius - 450.0) / 750.0, 0.0, 1.6);
    return t * t * t * vec3(1.0, 0.1 * t * t * t, 0.005 * t * t * t * t);
}

// The normal of a body that is rounded at its edge and nearly flat within.
vec3 rounding(float amount, vec2 slope, float within) {
    return vec3(-slope * (within + 0.75 * square(1.0 - smoothstep(EDGE, 2.9, amount))), 1.0);
}

// Liquids count the solids that they touch as their own, to lie flush against them.
Coat liquid(Field f, vec3 behind) {
    float own = f.water + f.lava, amount = own + f.rock + f.ice, rim = 1.0 - smoothstep(EDGE, 2.0, amount);
    vec2 slope = f.liquidSlope + f.solidSlope;
    Coat c = Coat(vec3(0.0), vec3(0.0, 0.0, 1.0), vec3(0.0), 1.0, 0.0);
    if (has(FLUID_WATER) && f.water > 0.0) {
        float foam = saturate(length(f.flow) / own * 0.16 - 0.15) * (1.0 - smoothstep(1.5, 3.6, amount));
        vec3 color = vec3(0.004, 0.06, 0.17) + behind * vec3(0.06, 0.55, 0.8) + vec3(0.1, 0.35, 0.42) * rim;
        c = Coat(mix(color, vec3(0.75, 0.88, 0.92), foam), rounding(amount, slope, 0.03), vec3(0.0), 0.14 + 0.3 * foam, 1.0);
    }
    if (has(FLUID_LAVA) && f.lava > 0.0) {
        float grain = f.stone.z / max(f.stone.w, 1e-30), crust = smoothstep(0.6, 1.0, grain);
        float celsius = f.stoneCelsius / (f.lava + f.rock) + 70.0 - 130.0 * grain - 230.0 * crust - 240.0 * rim;
        c = over(Coat(vec3(0.04, 0.012, 0.006), rounding(amount, slope, 0.08), incandescence(celsius), 0.5, smoothstep(0.35, 0.65, f.lava / own)), c);
    }
    c.cover = smoothstep(EDGE - 0.1, EDGE + 0.1, amount) * smoothstep(0.05, 0.2, own);
    return c;
}

Coat solid(Field f) {
    float amount = f.rock + f.ice;
    Coat c = Coat(vec3(0.0), vec3(0.0, 0.0, 1.0), vec3(0.0), 1.0, 0.0);
    if (has(FLUID_ROCK) && f.rock > 0.0) { // Cobbles, whose cracks stay hot the longest.
        vec3 stone = f.stone.xyz / max(f.stone.w, 1e-30);
        float crack = 1.0 - smoothstep(0.35, 0.95, f.stone.w);
        vec3 color = mix(vec3(0.06, 0.052, 0.05), vec3(0.19, 0.15, 0.125), stone.z) * (1.0 - 0.55 * crack);
        vec3 glow = incandescence(f.stoneCelsius / (f.lava + f.rock) * (0.72 + 0.3 * crack));
        c = Coat(color, rounding(amount, f.solidSlope, 0.1) + vec3(2.5 * stone.xy, 0.0), glow, 0.8, 1.0);
    }
    if (has(FLUID_ICE) && f.ice > 0.0) { // Facets, each with a tilt of its own.
        float grain = f.crystal.z / max(f.crystal.w, 1e-30), frost = 1.0 - smoothstep(EDGE, 2.4, amount);
        vec3 color = mix(vec3(0.3, 0.58, 0.78), vec3(0.82, 0.93, 0.98), saturate(0.4 * grain + frost));
        vec3 tilt = 0.13 * vec3(cos(9.0 * grain), sin(9.0 * grain), 0.0);
        c = over(Coat(color, rounding(amount, f.solidSlope, 0.02) + tilt, vec3(0.0), 0.22, smoothstep(0.4, 0.6, f.ice / amount)), c);
    }
    c.cover = smoothstep(EDGE - 0.1, EDGE + 0.1, amount - 0.25 * (f.water + f.lava));
    return c;
}

// The dense kinds, which hide what is behind them but for its colour through water.
Coat body(Field f, vec3 behind) {
    Coat c = Coat(vec3(0.0), vec3(0.0, 0.0, 1.0), vec3(0.0), 1.0, 0.0);
    if (has(FLUID_WATER) || has(FLUID_LAVA)) c = over(liquid(f, behind), c);
    if (has(FLUID_ROCK) || has(FLUID_ICE)) c = over(solid(f), c);
    return c;
}

// Mist where water has been, and an afterglow where lava has.
Coat trails(Field f) {
    Coat c = Coat(vec3(0.0), vec3(0.0, 0.0, 1.0), vec3(0.0), 1.0, 0.0);
    if (has(FLUID_WATER)) c = over(Coat(vec3(0.2, 0.42, 0.6), vec3(0.0, 0.0, 1.0), vec3(0.0), 0.5, 0.3 * square(f.trails.x)), c);
    if (has(FLUID_LAVA)) c = over(Coat(vec3(0.02), vec3(0.0, 0.0, 1.0), incandescence(950.0), 1.0, 0.4 * square(f.trails.y)), c);
    return c;
}

Coat steam(Field f) {
    float thickness = 0.1 * f.steam + 0.25 * f.steamGrain + 0.5 * square(f.trails.z);
    return Coat(vec3(0.85), vec3(0.0, 0.4, 1.0), vec3(0.0), 1.0, thickness / (1.0 + thickness));
}
