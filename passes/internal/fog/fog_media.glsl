// The optical depth of fog along a segment, in closed form. It follows fog.glsl.
#include "types.glsl"

struct Segment {
    vec3 start, along; // Along is a unit vector.
    float size;
};

bool touches(Segment s, vec4 sphere) {
    return distance(sphere.xyz, s.start + s.along * clamp(dot(sphere.xyz - s.start, s.along), 0.0, s.size)) < sphere.w;
}

float depthInAir(Air fog, Segment s) {
    if (fog.falloff == 0.0) return fog.density * s.size;
    float rise = abs(s.along.y) * s.size, low = s.start.y + min(s.along.y, 0.0) * s.size - fog.height;
    float under = saturate(-low / max(rise, 1e-9)); // The share of it that is in the full density.
    return fog.density * s.size * mix(exp(-max(low, 0.0) / fog.falloff) * stoppedPerDepth((1.0 - under) * rise / fog.falloff), 1.0, under);
}

float depthInVolume(Volume volume, Segment s) {
    vec3 p = 2.0 * (vec4(s.start, 1.0) * volume.worldToBox), d = 2.0 * (vec4(s.along, 0.0) * volume.worldToBox);
    if (volume.round == 0u) {
        vec3 inverse = 1.0 / mix(d, vec3(1e-12), lessThan(abs(d), vec3(1e-12)));
        float enters = largest(-p * inverse - abs(inverse)), leaves = -largest(p * inverse - abs(inverse));
        return volume.density * max(min(leaves, s.size) - max(enters, 0.0), 0.0);
    }
    // At t from the point that is nearest to the centre, the density is peak - steep t².
    float steep = dot(d, d), nearest = -dot(p, d) / steep, peak = max(1.0 - square(length(p + nearest * d)), 0.0), reach = sqrt(peak / steep);
    vec2 t = clamp(vec2(0.0, s.size) - nearest, -reach, reach), integral = t * (peak - steep / 3.0 * t * t);
    return volume.density * max(integral.y - integral.x, 0.0);
}
