// The light that comes back along a ray: from the surface that it meets, lit by suns and lamps
// there, and by the radiance cache for all the rest.
#define MAPS_BY_FOOTPRINT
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

// Adds to some radiance back along a ray that from one of the suns and one of the lamps. A point of light
// in a narrow lobe is too rare for a wide cone to find, so to that a surface is matte, and a mirror throws no caustic.
vec3 withPunctualLight(vec3 sum, HitPoint x, vec3 v, bool sharp) {
    vec3 matte = (sharp ? x.brdf.diffuse : matteAlbedo(x.brdf)) + (sharp ? vec3(0.0) : x.brdf.specular);
    for (int lamps = 0; lamps < 2; lamps++) {
        if (rayScene.suns == (lamps == 0 ? 0u : rayScene.lights)) continue;
        ChosenLight chosen = chooseLight(lamps != 0, x.p, x.n, 0.5 * largest(x.behind) / max(largest(x.behind + x.brdf.diffuse), 1e-6), nextPair().x);
        LightSample s = receivedBy(x.appearance, sampleChosen(lamps != 0, chosen, x.p, sharp || SHAPED_LIGHTS ? nextPair() : vec2(0.0)));
        float NoL = dot(x.n, s.l);
        vec3 light = s.lux * (NoL < 0.0 ? x.behind * -NoL / PI : matte * NoL / PI);
        if (sharp && s.lux != vec3(0.0)) light += highlightOf(lamps != 0, chosen, s, x, v);
        if (sharp && LOBES) light += s.lux * sheenLobe(x.brdf.sheen, x.brdf.NoV, x.n, v, s.l);
        vec3 origin = x.p + x.plane * (NoL < 0.0 ? -x.rounding : x.rounding);
        if (!sharp && s.casts) light = ifWorthARay(light, sum);
        if (largest(light) > 0.0 && s.casts) light *= transmittance(Ray(origin, s.l, s.distance, s.ray | (lamps != 0 ? RAY_TO_LAMP : 0u), nextSeed()));
        sum += max(light, 0.0);
    }
    return sum;
}

// Sharp says that the result is seen as a picture, and must be a constant.
Incoming traceIncoming(inout Query q, bool sharp) {
    vec3 light = vec3(0.0), throughput = vec3(1.0), from = q.ray.origin;
    HitPoint x;
    bool ended = false;
    for (int segment = 0; segment < MOST_SEGMENTS && !ended; segment++) {
        Hit hit = closestHit(q.ray);
        if (hit.instance == NO_HIT) return Incoming(light, throughput);
        uint m = materialAt(hit);
        mat3 corners = cornersAt(hit);
        vec3 toEye = -q.ray.direction, across = cross(corners[1] - corners[0], corners[2] - corners[0]);
        Interpolants v = interpolantsInCone(hit, length(across), q.width += q.spread * hit.distance);
        if (sharp) requestMaps(m, v);
        Surface s = blankSurface();
        s.baseColor = evaluateBaseColor(m, v).rgb;
        vec3 emission = materials.at[m].emissive * readMap(m, MAP_EMISSIVE, v.at).rgb;
        if (emission != vec3(0.0) && (hit.front || hasFlag(m, MATERIAL_DOUBLE_SIDED))) {
            light += throughput * emission * powerHeuristic(q.density, emitterDensity(hit, corners, v.position - from));
        }
        if (materials.at[m].model == MODEL_UNLIT) return Incoming(light + throughput * s.baseColor / (sharp ? preExposure() : 1.0), vec3(0.0));

        evaluateReflectance(s, m, v.at);
        x.p = v.position, x.plane = direction(faceforward(across, -toEye, across)), x.rounding = roundingAt(corners), x.appearance = appearanceFlagsOf(hit.instance);
        x.n = sharp ? evaluateNormal(m, MAP_NORMAL, materials.at[m].normalScale, v).xyz : x.plane;
        x.n = dot(x.n, x.plane) > 0.0 ? x.n : x.plane;
        if (LOBES && hasFlag(m, MATERIAL_LOBES)) s.mask = HAS_LOBES, s.lobes = evaluateLobes(m, v, metresPerUnit(instances.at[hit.instance].toWorld));
        float roughness = topRoughness(s);
        s.roughness = max(s.roughness, sharp ? sqrt(min(q.spread, 1.0)) : 0.0);
        x.brdf = makeBRDF(dfg, s, x.n, toEye), x.behind = x.brdf.transmitted;
        if (materials.at[m].scattering == MODEL_FOLIAGE && enabled(FEATURE_SUBSURFACE)) x.behind += x.brdf.diffuse * materials.at[m].scatterColor;

        // Glass bends nothing, and a solid is tinted once, as in a shadow.
        float glass = materials.at[m].transmission * (1.0 - s.metallic), mirror = s.metallic * (1.0 - smoothstep(0.1, 0.3, roughness));
        float choice = glass + mirror > 0.0 ? nextPair().x : 1.0;
        ended = choice >= glass + mirror || choice >= glass && segment == MOST_SEGMENTS - 1;
        if (ended) continue;
        vec3 l = q.ray.direction;
        if (choice < glass) {
            throughput *= glassTint(hit, s.baseColor);
        } else {
            l = reflect(l, x.n), throughput *= x.brdf.specular, q.density = 0.0;
            if (dot(l, x.plane) < 0.0) l = reflect(l, x.plane);
        }
        q.ray = Ray(x.p + x.plane * (choice < glass ? -x.rounding : x.rounding), l, FAR, 0u, q.ray.seed + 1u);
    }
    if (!ended) return Incoming(light, vec3(0.0));
    vec3 albedo = matteAlbedo(x.brdf) + x.brdf.specular, side = x.plane;
    if (LOBES && x.brdf.transmitted != vec3(0.0)) { // It asks the cache about one of its sides.
        float chance = largest(x.brdf.transmitted) / (largest(x.brdf.transmitted) + largest(albedo));
        if (nextPair().x < chance) albedo = x.brdf.transmitted / chance, side = -side;
        else albedo /= 1.0 - chance;
    }
    vec3 cached = cachedLight(x.p + side * x.rounding, side, distance(x.p, from), q.visitor, sharp ? 6 : 1, nextPair());
    return Incoming(light + throughput * withPunctualLight(albedo * cached, x, -q.ray.direction, sharp), vec3(0.0));
}
