#version 460
// Adds some paths to each set of each point. It follows asset/internal/tracer: surfaces are matte, glass
// bends nothing, the back of a one-sided face is black, and the lamps' own rays are left out.
#define MAPS_BY_FOOTPRINT
#define FINEST_COOKIES
#include "material.glsl"
#include "rays.glsl"
#include "sampler.glsl"
#include "sources.glsl"

layout(local_size_x = 64) in;

// As package lightmap has them.
const uint PATH_SETS = 4u;
struct PathSet {
    vec3 light;
    float backs;
    vec3 lean;
    float linings;
};

readonly buffer Points { float points[]; }; // Three vectors for each.
buffer Sets { PathSet sets[]; };

layout(push_constant) uniform Constants { uint count, firstPath, endPath, paths, seed; };

const int MOST_BOUNCES = 64;
const float GRAZING = 0.2; // Lower rays would add more noise than knowledge to the lean.

struct Point {
    vec3 p, n, plane;
};

vec3 leanOf(vec3 light, vec3 l, vec3 n) { return (l - n * dot(l, n)) * luminance(light) / max(dot(l, n), GRAZING); }

// The mean radiance straight from an emitter and the sky, and after a bounce from a sun and a lamp.
vec3 fromSources(Point x, bool first, inout vec3 lean) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < (first ? 2 : 4); i++) {
        vec2 choice = nextPair(), point = nextPair();
        LightSample s = noLight();
        if (i == 0 && rayScene.emitters > 0u) s = sampleEmission(x.p, choice.x, point);
        else if (i == 1 && rayScene.hasSkyTable != 0u) s = sampleSky(choice.x, point);
        else if (i >= 2) s = sampleLights(i == 3, x.p, x.n, 0.0, choice.x, point);
        float density = max(dot(x.n, s.l), 0.0) / PI;
        vec3 light = s.lux * density * powerHeuristic(s.density, density);
        if (largest(light) > 0.0 && s.casts) light *= transmittance(Ray(x.p, s.l, s.distance, i == 3 ? RAY_TO_LAMP : 0u, nextSeed()));
        sum += light;
        if (first) lean += leanOf(light, s.l, x.n);
    }
    return sum;
}

PathSet trace(Point x) {
    PathSet found = PathSet(vec3(0.0), 0.0, vec3(0.0), 0.0);
    vec3 throughput = vec3(1.0), beyond = vec3(0.0), firstNormal = x.n, firstDirection;
    Ray ray;
    float density;
    int bounce = -1;
    bool scatters = true; // Otherwise the ray has just passed glass.
    for (int segment = 0; segment < MOST_BOUNCES; segment++) {
        if (scatters) {
            vec3 l = onHemisphere(x.n, nextPair()), aimed = fromSources(x, ++bounce == 0, found.lean);
            density = max(dot(l, x.n), 1e-6) / PI;
            ray = Ray(x.p, dot(l, x.plane) < 0.0 ? reflect(l, x.plane) : l, FAR, RAY_MEETS_DOME, nextSeed());
            if (bounce == 0) found.light = aimed, firstDirection = ray.direction;
            else beyond += throughput * aimed;
        }
        Hit hit = closestHit(ray);
        if (hit.instance == NO_HIT) {
            beyond += throughput * backdropRadiance(ray.direction) * powerHeuristic(density, skyDensity(ray.direction));
            break;
        }
        uint m = materialAt(hit);
        mat3 corners = cornersAt(hit);
        Interpolants v = interpolantsAt(hit);
        vec3 color = evaluateBaseColor(m, v).rgb, across = cross(corners[1] - corners[0], corners[2] - corners[0]);
        vec3 plane = direction(faceforward(across, ray.direction, across)), n = direction(hit.front ? v.normal : -v.normal);
        scatters = materials.at[m].transmission == 0.0 || materials.at[m].model == MODEL_UNLIT;
        if (!scatters) {
            throughput *= glassTint(hit, color), ray.origin = v.position - plane * roundingAt(corners);
            continue;
        }
        bool seen = hit.front || hasFlag(m, MATERIAL_DOUBLE_SIDED);
        if (bounce == 0 && !hit.front) found.backs = float(!seen), found.linings = float(seen);
        if (!seen) break;
        if (materials.at[m].model == MODEL_UNLIT) {
            beyond += throughput * color;
            break;
        }
        vec3 emission = materials.at[m].emissive * readMap(m, MAP_EMISSIVE, v.at).rgb;
        if (emission != vec3(0.0)) beyond += throughput * emission * powerHeuristic(density, emitterDensity(hit, corners, v.position - x.p));
        x = Point(v.position + plane * roundingAt(corners), dot(n, plane) > 0.0 ? n : plane, plane);
        throughput *= saturate(color);
        float survival = min(2.0 * largest(throughput), 1.0);
        if (!(nextPair().x < survival)) break;
        throughput /= survival;
    }
    found.light = numbersOf(found.light + beyond), found.lean += leanOf(beyond, firstDirection, firstNormal);
    if (any(isnan(found.lean)) || any(isinf(found.lean))) found.lean = vec3(0.0);
    return found;
}

vec3 vectorAt(uint i) { return vec3(points[i], points[i + 1u], points[i + 2u]); }

void main() {
    uint set = gl_GlobalInvocationID.x;
    if (set >= count * PATH_SETS) return;
    uint at = set / PATH_SETS * 9u;
    Point x = Point(vectorAt(at), vectorAt(at + 3u), vectorAt(at + 6u));
    PathSet mean = PathSet(vec3(0.0), 0.0, vec3(0.0), 0.0);
    if (firstPath > 0u) mean = sets[set];
    for (uint path = firstPath; path < endPath; path++) {
        samplerSeed = hashed(set / PATH_SETS + hashed(seed)), samplerIndex = set % PATH_SETS * paths + path; // Each set is evenly spread, and so are all.
        PathSet found = trace(x);
        float share = 1.0 / float(path + 1u);
        mean = PathSet(mix(mean.light, found.light, share), mix(mean.backs, found.backs, share), mix(mean.lean, found.lean, share), mix(mean.linings, found.linings, share));
    }
    sets[set] = mean;
}
