// The light that comes back along a ray: from the surface that it meets, lit by suns and lamps
// there, and by the radiance cache for all the rest.
#define MAPS_BY_FOOTPRINT
#define FINEST_COOKIES
#include "material.glsl"
#include "rays.glsl"
#include "area_light.glsl"
#include "exposure.glsl"
#include "lobed_brdf.glsl"
#include "radiance_cache.glsl"
#include "sampler.glsl"
#include "sources.glsl"

// A ray, and what it stands for.
struct Query {
    Ray ray;
    // For each steradian, if the ray's origin also samples the emitters and the sky. Otherwise 0.
    float density;
    float width, spread; // Of its cone: at its origin, and for each metre.
    Visitor visitor;
};

struct Incoming {
    vec3 light;   // In cd/m², without the sky.
    vec3 escaped; // The share of the sky in the direction of the query's ray, which is left as it ended.
    bool turned;  // Whether a mirror has turned that ray.
};

// Glass and mirrors pass a ray on, up to so many times.
const int MOST_SEGMENTS = 6;

// Where a ray has met a surface.
struct HitPoint {
    vec3 p, n;
    vec3 plane; // The triangle's normal, on the ray's side.
    float rounding;
    BRDF brdf;
    vec3 behind; // The share of the light from behind that comes through.
    uint appearance; // Its flags.
};

// Reads textures as blurred as a cone is wide.
Interpolants interpolantsInCone(Hit hit, float area, float width) {
    Interpolants v = interpolantsAt(hit);
    uvec3 vertices = verticesAt(hit);
    vec2 corner = fetchAttributes(hit.submesh, vertices.x).uv.xy;
    float uvArea = abs(determinant(mat2(fetchAttributes(hit.submesh, vertices.y).uv.xy - corner, fetchAttributes(hit.submesh, vertices.z).uv.xy - corner)));
    v.at.dx = vec4(min(width * sqrt(uvArea / max(area, 1e-30)), 1.0 / 16.0), 0.0, 0.0, 0.0).xyxy;
    return v;
}

// Russian roulette for light that is not worth a shadow ray beside some other. It keeps the mean.
vec3 ifWorthARay(vec3 light, vec3 other) {
    float chance = min(largest(light) / (0.25 * largest(other) + 1e-30), 1.0);
    return chance == 1.0 ? light : nextPair().x < chance ? light / chance : vec3(0.0);
}

// One sample of a lamp with a size would sparkle in a narrow lobe, so there it says only what is in shadow.
vec3 highlightOf(bool isLamp, ChosenLight chosen, LightSample s, HitPoint x, vec3 v) {
    if (SHAPED_LIGHTS && isLamp && spans(sceneLights[chosen.index], x.p, 0.3 * x.brdf.alpha)) {
        Light lamp = sceneLights[chosen.index];
        return chosen.odds * lampRadiance(lamp, x.p) * lobeOver(outlineOf(shrunkFor(lamp, x.p), x.p, basisOf(x.brdf, x.n), v), x.brdf);
    }
    return s.lux * specularLobe(x.brdf, x.n, v, s.l);
}

// A share of the radiance back along a ray from one of the suns, or of the lamps. A point of light in a narrow lobe is
// too rare for a wide cone to find, so to that a surface is matte, and a mirror throws no caustic.
ShadowRay fromPunctualLight(bool isLamp, vec3 share, HitPoint x, vec3 v, bool sharp) {
    vec3 matte = sharp ? x.brdf.diffuse : matteAlbedo(x.brdf) + x.brdf.specular;
    ChosenLight chosen = chooseLight(isLamp, x.p, x.n, 0.5 * largest(x.behind) / max(largest(x.behind + x.brdf.diffuse), 1e-6), nextPair().x);
    LightSample s = receivedBy(x.appearance, sampleChosen(isLamp, chosen, x.p, sharp || SHAPED_LIGHTS ? nextPair() : vec2(0.0)));
    float NoL = dot(x.n, s.l);
    vec3 light = s.lux * (NoL < 0.0 ? x.behind * -NoL / PI : matte * NoL / PI), origin = x.p + x.plane * (NoL < 0.0 ? -x.rounding : x.rounding);
    if (sharp && LOBES) light += s.lux * sheenLobe(x.brdf.sheen, x.brdf.NoV, x.n, v, s.l);
    if (sharp && s.lux != vec3(0.0)) light += highlightOf(isLamp, chosen, s, x, v);
    return ShadowRay(Ray(origin, s.l, s.casts ? s.distance : 0.0, s.ray | (isLamp ? RAY_TO_LAMP : 0u), 0u), share * light);
}

// Decides whether it is traced.
ShadowRay beside(vec3 other, ShadowRay s, bool sharp) {
    if (!sharp && s.ray.reach != 0.0) s.light = ifWorthARay(s.light, other);
    if (!(largest(s.light) > 0.0)) s.ray.reach = 0.0;
    if (s.ray.reach != 0.0) s.ray.seed = nextSeed();
    return s;
}

// Adds a share of a sun's light and of a lamp's. Both are chosen before either is traced, so the surface takes no registers meanwhile.
vec3 withPunctualLight(vec3 sum, vec3 share, HitPoint x, vec3 v, bool sharp) {
    ShadowRay now = ShadowRay(Ray(vec3(0.0), vec3(0.0), 0.0, 0u, 0u), vec3(0.0)), next = now;
    if (rayScene.lights > rayScene.suns) next = fromPunctualLight(true, share, x, v, sharp);
    if (rayScene.suns > 0u) now = beside(sum, fromPunctualLight(false, share, x, v, sharp), sharp);
    for (int left = 2; left > 0; left--) {
        sum += arriving(now);
        if (left == 2) now = beside(sum, next, sharp);
    }
    return sum;
}

// Sharp says that the result is seen as a picture, and must be a constant.
Incoming traceIncoming(inout Query q, bool sharp) {
    vec3 light = vec3(0.0), throughput = vec3(1.0), from = q.ray.origin;
    HitPoint x;
    bool turned = false;
    for (int segment = 1;; segment++) {
        x = HitPoint(vec3(0.0), vec3(0.0), vec3(0.0), 0.0, noBRDF(), vec3(0.0), 0u); // Or the last would hold its registers during the walk.
        Hit hit = closestHit(q.ray);
        if (hit.instance == NO_HIT) return Incoming(light, throughput, turned);
        uint m = materialAt(hit);
        mat3 corners = cornersAt(hit);
        vec3 toEye = -q.ray.direction, across = cross(corners[1] - corners[0], corners[2] - corners[0]);
        float rounding = roundingAt(corners);
        Interpolants v = interpolantsInCone(hit, length(across), q.width += q.spread * hit.distance);
        if (sharp) requestMaps(m, v);
        Surface s = blankSurface();
        s.baseColor = evaluateBaseColor(m, v).rgb;
        vec3 emission = materials.at[m].emissive * readMap(m, MAP_EMISSIVE, v.at).rgb;
        if (emission != vec3(0.0) && (hit.front || hasFlag(m, MATERIAL_DOUBLE_SIDED))) {
            light += throughput * emission * powerHeuristic(q.density, emitterDensity(hit, corners, v.position - from));
        }
        if (materials.at[m].model == MODEL_UNLIT) return Incoming(light + throughput * s.baseColor / (sharp ? preExposure() : 1.0), vec3(0.0), turned);

        evaluateReflectance(s, m, v.at);
        x.p = v.position, x.plane = direction(faceforward(across, -toEye, across)), x.rounding = rounding, x.appearance = appearanceFlagsOf(hit.instance);
        x.n = sharp ? evaluateNormal(m, MAP_NORMAL, materials.at[m].normalScale, v).xyz : x.plane;
        x.n = dot(x.n, x.plane) > 0.0 ? x.n : x.plane;
        if (LOBES && hasFlag(m, MATERIAL_LOBES)) s.mask = HAS_LOBES, s.lobes = evaluateLobes(m, v, metresPerUnit(instances.at[hit.instance].toWorld));

        // Glass bends nothing, and a solid is tinted once, as in a shadow.
        float glass = materials.at[m].transmission * (1.0 - s.metallic), mirror = s.metallic * (1.0 - smoothstep(0.1, 0.3, topRoughness(s)));
        float choice = glass + mirror > 0.0 ? nextPair().x : 1.0;
        bool passes = choice < glass, stops = choice >= glass + mirror || segment == MOST_SEGMENTS;
        vec3 l = q.ray.direction;
        if (passes) {
            if (segment == MOST_SEGMENTS) return Incoming(light, vec3(0.0), turned);
            throughput *= glassTint(hit, s.baseColor);
        } else {
            s.roughness = max(s.roughness, sharp ? sqrt(min(q.spread, 1.0)) : 0.0);
            x.brdf = makeBRDF(dfg, s, x.n, toEye), x.behind = x.brdf.transmitted;
            if (materials.at[m].scattering == MODEL_FOLIAGE && enabled(FEATURE_SUBSURFACE)) x.behind += x.brdf.diffuse * materials.at[m].scatterColor;
            if (stops) break;
            l = reflect(l, x.n), throughput *= x.brdf.specular, q.density = 0.0, turned = true;
            if (dot(l, x.plane) < 0.0) l = reflect(l, x.plane);
        }
        q.ray = Ray(x.p + x.plane * (passes ? -x.rounding : x.rounding), l, FAR, 0u, q.ray.seed + 1u);
    }
    vec3 albedo = matteAlbedo(x.brdf) + x.brdf.specular, side = x.plane;
    if (LOBES && x.brdf.transmitted != vec3(0.0)) { // It asks the cache about one of its sides.
        float chance = largest(x.brdf.transmitted) / (largest(x.brdf.transmitted) + largest(albedo));
        if (nextPair().x < chance) albedo = x.brdf.transmitted / chance, side = -side;
        else albedo /= 1.0 - chance;
    }
    vec3 cached = cachedLight(x.p + side * x.rounding, side, distance(x.p, from), q.visitor, sharp ? 6 : 1, nextPair());
    return Incoming(withPunctualLight(light + throughput * albedo * cached, throughput, x, -q.ray.direction, sharp), vec3(0.0), turned);
}
