// Integrates a lamp that has a size over the directions that it fills, with no samples and no tables.
//
// Lambert's formula gives a cosine's integral over a polygon. Stretched by 1/alpha, the microfacets of GGX
// that an eye sees are a cosine too (Heitz, 2018), so the same formula serves a highlight, once the
// lamp's outline is mapped to half vectors.
#ifndef AREA_LIGHT_GLSL
#define AREA_LIGHT_GLSL
#include "brdf.glsl"
#include "falloff.glsl"

const int ARC_STEPS = 7, MOST_CORNERS = 2 * ARC_STEPS + 4;

// Those of the latest outline. AMD's compiler would keep an array of up to 256 bytes in registers.
vec3 outlineCorners[max(MOST_CORNERS, 22)];

// Part of an ellipse, to either side of x. Every outline is two of them, joined by straight edges.
struct Arc {
    vec3 center, x, y;
    float halfAngle;
};

// What is above a surface's horizon of a lamp, in a frame whose z is the normal.
struct Outline {
    int count;
    vec3 v;
    vec3 sum; // Of the directions that it fills, in steradians. Z is the lux for each cd/m².
};

// The rim of the ball at one end of a tube, as far round as the tube's sides.
Arc endOfTube(vec3 center, vec3 outward, vec3 side, float radius) {
    float distance2 = dot(center, center), shrink = 1.0 - square(radius) / distance2, rim = radius * sqrt(shrink);
    float cosine = radius * dot(center, outward) / max(length(cross(center, outward)) * sqrt(shrink * distance2), 1e-20);
    return Arc(center * shrink, rim * direction(cross(side, center)), rim * side, acos(clamp(cosine, -1.0, 1.0)));
}

// A circle's corners are closest together where it is nearest to the mirror direction, so its reflection is round.
void arcsOf(Light lamp, vec3 p, vec3 mirror, out Arc first, out Arc second) {
    vec3 center = lamp.position - p;
    if (lamp.shape == SHAPE_RECTANGLE) {
        vec3 up = lamp.breadth * direction(cross(lamp.across, lamp.direction));
        first = Arc(center + lamp.across, vec3(0.0), up, 0.5 * PI), second = Arc(center - lamp.across, vec3(0.0), -up, 0.5 * PI);
    } else if (lamp.shape == SHAPE_TUBE) {
        vec3 axis = lamp.direction;
        mat3 around = basisAround(axis);
        vec3 side = cross(around * direction(vec3((center * around).xy + vec2(1e-12, 0.0), 0.0)), axis);
        first = endOfTube(center + lamp.across, axis, side, lamp.breadth), second = endOfTube(center - lamp.across, -axis, -side, lamp.breadth);
    } else {
        float shrink = lamp.shape == SHAPE_DISC ? 1.0 : 1.0 - square(lamp.breadth) / dot(center, center);
        mat3 plane = basisAround(lamp.shape == SHAPE_DISC ? lamp.direction : -direction(center));
        vec3 toward = (center * dot(mirror, plane[2]) - mirror * dot(center, plane[2])) * plane;
        vec3 x = lamp.breadth * sqrt(shrink) * (plane * direction(vec3(toward.x + 1e-12, toward.y, 0.0))), y = cross(plane[2], x);
        first = Arc(center * shrink, x, y, PI / 3.0), second = Arc(center * shrink, -x, -y, 2.0 * PI / 3.0);
    }
}

// The inner corners stand out by as much as keeps the arc's area.
vec3 cornerOf(Arc arc, int i, int steps) {
    float turn = 2.0 * arc.halfAngle / float(steps), angle = turn * float(i) - arc.halfAngle;
    float bulge = i == 0 || i == steps ? 1.0 : 1.0 + square(turn) / 12.0 * float(ARC_STEPS) / float(ARC_STEPS - 1);
    return direction(arc.center + bulge * (arc.x * cos(angle) + arc.y * sin(angle)));
}

// An edge's term in Lambert's formula. The difference keeps a short one precise.
vec3 edgeTerm(vec3 a, vec3 b) {
    vec3 normal = cross(a, b - a);
    float sine2 = dot(normal, normal), cosine = dot(a, b);
    return 0.5 * normal * (cosine > 0.995 ? 1.0 + sine2 * (1.0 / 6.0 + 0.075 * sine2) : atan(sqrt(sine2), cosine) * inversesqrt(max(sine2, 1e-20)));
}

Outline outlineOf(Light lamp, vec3 p, mat3 basis, vec3 v) {
    Arc first, second;
    arcsOf(lamp, p, reflect(-v, basis[2]), first, second);
    int steps = lamp.shape == SHAPE_RECTANGLE ? 1 : ARC_STEPS;
    Outline o;
    o.count = 0, o.v = v * basis, o.sum = vec3(0.0);
    vec3 a = cornerOf(second, steps, steps) * basis;
    for (int i = 0; i < 2 * steps + 2 && o.count < MOST_CORNERS - 1; i++) {
        vec3 b = cornerOf(i > steps ? second : first, i > steps ? i - steps - 1 : i, steps) * basis;
        if ((a.z > 0.0) != (b.z > 0.0)) outlineCorners[o.count++] = direction(a * abs(b.z) + b * abs(a.z));
        if (b.z > 0.0) outlineCorners[o.count++] = b;
        a = b;
    }
    for (int i = 0; i < o.count; i++) o.sum += edgeTerm(outlineCorners[i > 0 ? i - 1 : o.count - 1], outlineCorners[i]);
    o.sum *= sign(o.sum.z);
    return o;
}

vec3 stretchedHalfVector(BRDF b, vec3 v, vec3 l) { return direction((v + l) * vec3(LOBES ? b.alpha / b.alphaAlong : 1.0, 1.0, b.alpha)); }

// Sums over microfacets, weighed by the share of each that no other one hides. They are of 1, of Schlick's weight, of
// V·H and of its square. That is all that Fresnel's term needs, so it can wait until the sum is over.
vec4 momentsOf(BRDF b, vec3 v, vec3 stretched) {
    vec3 h = direction(stretched * vec3(alphasOf(b), 1.0));
    float a2 = b.alpha * b.alpha, NoL = saturate(2.0 * dot(v, h) * h.z - v.z), VoH = saturate(abs(dot(v, h)));
    float towardEye = sqrt(a2 + (1.0 - a2) * v.z * v.z), towardLamp = sqrt(a2 + (1.0 - a2) * NoL * NoL);
    float open = isStretched(b) ? unshadowed(alphasOf(b), v, reflect(-v, h)) : NoL * (v.z + towardEye) / (v.z * towardLamp + NoL * towardEye);
    return vec4(1.0, schlickWeight(VoH), VoH, VoH * VoH) * open;
}

// Their mean over a spherical triangle, from three points around its centroid. The spread was fitted to brute force.
vec4 meanMoments(BRDF b, vec3 v, vec3 seen, mat3 corners, vec3 mean) {
    vec3 start = mean - corners * vec3(0.56 / 3.0);
    vec4 sum = vec4(0.0);
    float weights = 1e-20;
    for (int i = 0; i < 3; i++) {
        vec3 h = start + 0.56 * corners[i];
        float weight = max(dot(h, seen), 0.0);
        sum += weight * momentsOf(b, v, h), weights += weight;
    }
    return sum / weights;
}

// The share of light that such microfacets reflect. A film is read at even steps of V·H that have its mean and variance.
vec3 reflectedShare(BRDF b, vec4 moments) {
    const float STEPS = 5.0;
    vec3 means = saturate(abs(moments.yzw) / max(abs(moments.x), 1e-30)), offFilm = vec3(0.0);
    float step = sqrt(max(means.z - square(means.y), 0.0) * 12.0 / (STEPS * STEPS - 1.0));
    for (float i = 0.5; i < (hasFilm(b) ? STEPS : 0.0); i++) offFilm += filmReflectance(b.film, saturate(means.y + (i - 0.5 * STEPS) * step));
    return (mix(b.f0, b.f90, means.x) + offFilm / STEPS) * abs(moments.x);
}

// The moments of the microfacets that reflect a lamp toward the eye. Straight edges bend as half vectors,
// so each is cut into pieces, which grow from its point nearest to the mirror direction. With the
// lamp's middle each piece makes a triangle, which has its own shadowing.
vec4 momentsOver(Outline o, BRDF b) {
    if (!(o.sum.z > 0.0)) return vec4(0.0);
    vec3 v = direction(vec3(o.v.x, o.v.y, b.NoV)), mirror = v * vec3(-1.0, -1.0, 1.0), seen = direction(v * vec3(alphasOf(b), 1.0));
    vec3 middle = stretchedHalfVector(b, v, direction(o.sum)), from = outlineCorners[o.count - 1];
    vec3 h = stretchedHalfVector(b, v, from), spoke = edgeTerm(middle, h);
    vec4 sum = vec4(0.0);
    float shortest = 0.01 + 0.03 * v.z; // In radians.
    for (int i = 0; i < o.count; i++) {
        vec3 to = outlineCorners[i], along = direction(cross(cross(from, to - from), from));
        float angle = atan(dot(to - from, along), dot(to, from)), nearest = atan(dot(mirror, along), dot(mirror, from) + 1e-12);
        float cut = floor(-sign(nearest) * sqrt(abs(nearest) / shortest));
        for (bool more = true; more;) {
            cut += 1.0;
            float reached = nearest + shortest * cut * abs(cut);
            more = reached < angle;
            vec2 weights = max(sin(vec2(angle - reached, reached)), 1e-7);
            vec3 next = stretchedHalfVector(b, v, more ? direction(from * weights.x + to * weights.y) : to), nextSpoke = edgeTerm(middle, next);
            vec3 triangle = spoke + edgeTerm(h, next) - nextSpoke;
            float share = dot(triangle, seen);
            sum += share * meanMoments(b, v, seen, mat3(middle, h, next), direction(triangle) * sign(share));
            h = next, spoke = nextSpoke;
        }
        from = to;
    }
    return sum * 2.0 / (PI * (1.0 + seen.z));
}

bool hasHighlight(BRDF b) { return b.f90 != vec3(0.0) || hasFilm(b); }

// The lobe's radiance toward the eye for each cd/m² of the lamp.
vec3 lobeOver(Outline o, BRDF b) { return hasHighlight(b) ? reflectedShare(b, momentsOver(o, b)) : vec3(0.0); }

#endif
