// The wind's field and its shelter, of which package windfield has the same in Go, and how that moves a surface.
// The includer gives the shelter's cells, as LEES.
#ifndef WIND_GLSL
#define WIND_GLSL
#include "layout.glsl"
#include "math.glsl"

vec4 wave(vec4 cycles) {
    vec4 t = abs(2.0 * fract(cycles) - 1.0);
    return t * t * (6.0 - 4.0 * t) - 1.0;
}

float openness(Wind w, vec3 p) {
    vec2 at = (p.xz - w.corner) * w.cellsPerMetre - 0.5;
    if (!(p.y < w.top && min(at.x, at.y) >= 0.0 && max(at.x, at.y) < SHELTER_SIDE - 1)) return 1.0;
    float depth = 0.0;
    for (uint corner = 0u; corner < 4u; corner++) {
        uvec2 cell = uvec2(at) + uvec2(corner & 1u, corner >> 1);
        uint i = (cell.y * SHELTER_SIDE + cell.x) * SHELTER_HEADINGS;
        vec2 under = saturate((vec2(LEES[i + w.heading], LEES[i + (w.heading + 1u) % SHELTER_HEADINGS]) - (p.y + w.origin.y)) * w.fade);
        vec2 weight = 1.0 - abs(at - vec2(cell));
        depth += weight.x * weight.y * mix(under.x, under.y, w.turn);
    }
    return 1.0 - (1.0 - w.stillest) * depth;
}

vec3 windAt(Wind w, vec3 p) {
    vec4 gusts = w.gusts * wave(w.phase + p.x * w.perX + p.z * w.perZ);
    return openness(w, p) * (w.velocity * (1.0 + dot(gusts.xyz, vec3(0.45, 0.3, 0.15))) + w.aside * dot(gusts.zw, vec2(0.1, 0.25)));
}

// How far things lean in air of some velocity, as a share of their most.
vec3 leanIn(vec3 air) {
    const float STIFFNESS = 12.0; // The speed at which that is 1/√2.
    return air * inversesqrt(dot(air, air) + square(STIFFNESS));
}

// Three quick waves for flutter, and a slow one for bending.
vec4 shakingAt(Wind w, vec3 p) {
    vec3 place = p + mod(w.origin, 100.0); // They repeat after so many metres.
    return wave(vec4(w.shake.x * vec3(4.0, 5.0, 7.0), w.shake.y) + place * mat4x3(0.9, 0.3, 0.5, 0.4, 1.1, 0.7, 0.6, 0.5, 1.3, 0.11, 0.03, 0.07));
}

// How far the top of a stem is pushed.
vec2 bendOf(Wind w, Sway sway, vec3 lean, vec4 shaking) { return lean.xz * sway.bend * (1.0 - 0.15 * w.gusts * (1.0 + shaking.w)); }

// How that moves a point at some height above the ground. A stem keeps about its length.
vec3 bentBy(vec2 bend, Sway sway, float height) {
    bend *= square(saturate(height / sway.height));
    return vec3(bend.x, -dot(bend, bend) / (2.0 * max(sway.height, sway.bend)), bend.y);
}

// How far a point with some V coordinate is moved, on a mesh that bends from some height.
vec3 displacement(Wind w, Sway sway, float ground, vec3 p, float v) {
    vec3 lean = leanIn(windAt(w, p));
    vec4 shaking = shakingAt(w, p);
    return bentBy(bendOf(w, sway, lean, shaking), sway, p.y - ground) + sway.flutter * saturate(abs(v - sway.root)) * (0.5 * lean + 0.288 * length(lean) * shaking.xyz);
}

float mostLean(Wind w) { return length(leanIn(w.velocity * (1.0 + 1.25 * w.gusts))); }

// No point is moved further along any axis.
vec3 farthestSway(Wind w, Sway sway) {
    float lean = mostLean(w), bend = lean * sway.bend;
    return vec3(bend, square(bend) / (2.0 * max(max(sway.height, sway.bend), 1e-9)), bend) + lean * sway.flutter;
}

#endif
