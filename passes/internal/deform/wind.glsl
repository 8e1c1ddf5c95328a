// The wind's field and its shelter. Package windfield has the same in Go.
#include "layout.glsl"
#include "math.glsl"

layout(binding = 0) readonly buffer Shelter { float lees[][SHELTER_HEADINGS]; };

vec4 wave(vec4 cycles) {
    vec4 t = abs(2.0 * fract(cycles) - 1.0);
    return t * t * (6.0 - 4.0 * t) - 1.0;
}

float openness(Wind wind, vec3 p) {
    vec2 at = (p.xz - wind.corner) * wind.cellsPerMetre - 0.5;
    if (!(p.y < wind.top && min(at.x, at.y) >= 0.0 && max(at.x, at.y) < SHELTER_SIDE - 1)) return 1.0;
    float depth = 0.0;
    for (uint corner = 0u; corner < 4u; corner++) {
        uvec2 cell = uvec2(at) + uvec2(corner & 1u, corner >> 1);
        uint i = cell.y * SHELTER_SIDE + cell.x;
        vec2 under = saturate((vec2(lees[i][wind.heading], lees[i][(wind.heading + 1u) % SHELTER_HEADINGS]) - p.y) * wind.fade);
        vec2 weight = 1.0 - abs(at - vec2(cell));
        depth += weight.x * weight.y * mix(under.x, under.y, wind.turn);
    }
    return 1.0 - (1.0 - wind.stillest) * depth;
}

vec3 windAt(Wind wind, vec3 p) {
    vec4 gusts = wind.gusts * wave(wind.phase + p.x * wind.perX + p.z * wind.perZ);
    return openness(wind, p) * (wind.velocity * (1.0 + dot(gusts.xyz, vec3(0.45, 0.3, 0.15))) + wind.aside * dot(gusts.zw, vec2(0.1, 0.25)));
}
