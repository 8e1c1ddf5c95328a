// The smooth fields that a fluid's particles and trails make at a place. It follows fluids.glsl.

layout(constant_id = 1) const uint PERMUTATION = 0u; // No other kind is near.

readonly buffer Particles { Particle particles[]; };

bool has(int kind) { return (PERMUTATION >> kind & 1u) != 0u; }

// 1 if a particle is of a kind. It is a constant if the permutation lacks that kind, or has no other.
float is(uint particle, int kind) { return has(kind) && (PERMUTATION == 1u << kind || particle == kind) ? 1.0 : 0.0; }

struct Field {
    // How much there is of each kind: 1 on a lone particle, and about 3 deep inside.
    float water, lava, rock, ice, steam;
    vec2 liquidSlope, solidSlope;
    // These are weighted sums. Stone is rock and lava, and its w is the weight of the nearest particles.
    vec2 flow;
    float stoneCelsius, steamGrain;
    vec4 stone, crystal; // The way from the nearest particles, and their grain.
    vec3 trails;         // Of water, lava and steam, from 0 to 1.
};

void addParticle(inout Field f, Particle p, vec2 offset) {
    uint kind = p.kindAndGrain & 255u;
    float grain = float(p.kindAndGrain >> 8 & 255u) / 255.0;
    float near = max(1.0 - dot(offset, offset), 0.0), weight = near * near * near;
    float water = is(kind, FLUID_WATER), lava = is(kind, FLUID_LAVA), rock = is(kind, FLUID_ROCK), ice = is(kind, FLUID_ICE);
    vec2 slope = -6.0 * near * near * offset;
    vec4 nearest = vec4(offset, grain, 1.0) * square(square(weight));
    if (has(FLUID_WATER)) f.water += water * weight;
    if (has(FLUID_LAVA)) f.lava += lava * weight;
    if (has(FLUID_ROCK)) f.rock += rock * weight;
    if (has(FLUID_ICE)) f.ice += ice * weight, f.crystal += ice * nearest * square(nearest.w);
    if (has(FLUID_STEAM)) f.steam += is(kind, FLUID_STEAM) * near * near, f.steamGrain += is(kind, FLUID_STEAM) * near * near * grain;
    if (has(FLUID_WATER) || has(FLUID_LAVA)) f.liquidSlope += (water + lava) * slope, f.flow += (water + lava) * weight * p.velocity;
    if (has(FLUID_ROCK) || has(FLUID_ICE)) f.solidSlope += (rock + ice) * slope;
    if (has(FLUID_ROCK) || has(FLUID_LAVA)) f.stoneCelsius += (rock + lava) * weight * p.celsius, f.stone += (rock + lava) * nearest;
}

// The weights of a quadratic B-spline, for the cell before, this one and the next.
vec3 splineWeights(float t) { return vec3(0.5 * square(1.0 - t), 0.5 + t * (1.0 - t), 0.5 * t * t); }

Field fieldAt(Plane plane, vec2 at) {
    Field f = Field(0.0, 0.0, 0.0, 0.0, 0.0, vec2(0.0), vec2(0.0), vec2(0.0), 0.0, 0.0, vec4(0.0), vec4(0.0), vec3(0.0));
    vec3 across = splineWeights(fract(at.x)), up = splineWeights(fract(at.y));
    for (int y = 0; y < 3; y++) {
        uint row = cellNear(plane, at, -1, y - 1);
        for (int x = 0; x < 3; x++) {
            uint trails = cells[row + x].trails;
            vec3 left = vec3(trailOf(trails, FLUID_WATER), trailOf(trails, FLUID_LAVA), trailOf(trails, FLUID_STEAM)) / float((1 << TRAIL_BITS) - 1);
            f.trails += across[x] * up[y] * left * left * vec3(has(FLUID_WATER), has(FLUID_LAVA), has(FLUID_STEAM));
        }
        // The grid's last column is empty, so a row's particles end where that one's begin.
        uint end = cells[row + min(3u, plane.columns - uint(at.x))].first;
        for (uint i = cells[row].first; i < end; i++) {
            Particle p = particles[plane.firstParticle + i];
            addParticle(f, p, at - 1.0 - p.position * plane.cellsPerMetre);
        }
    }
    return f;
}
