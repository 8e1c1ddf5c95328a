#version 460
// Follows one path from each pixel. At each surface it samples the lights and the material, and
// weighs the two by the power heuristic (Veach, 1997).
#define MAPS_BY_FOOTPRINT
#define FINEST_COOKIES
#include "material.glsl"
#include "rays.glsl"
#include "sampler.glsl"
#include "shading.glsl"
#include "sky.glsl"
#include "sources.glsl"
#include "unlit.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(rgba32f) uniform image2D meanLight; // In cd/m².
layout(rgba32f) uniform image2D meanUnlit; // A display's colour, and its coverage.
layout(rgba16f) uniform writeonly image2D resolved;
layout(r8) uniform writeonly image2D resolvedUnlit;
layout(r32f) uniform writeonly image2D sceneDepth;
layout(rgba8) uniform writeonly image2D gbufferC;

layout(push_constant) uniform Constants {
    uint samples; // The number that the means hold already.
    float lensRadius, focus;
};

#include "scattering.glsl"
#include "wide_lamps.glsl"

const int MOST_BOUNCES = 64, CERTAIN_BOUNCES = 3;
// A lobe of this alpha or more scatters. Narrower ones show a picture of what they reflect.
const float SCATTERING_ALPHA = 0.06;

const float WHITE = 9.0;

struct Path {
    Ray ray;
    vec3 throughput, light;
    vec4 unlit;
    vec3 from;     // The last point at which lights were sampled.
    float density; // That of the direction taken there, or 0 if there is no such point.
    bool scattered;
    float hue;     // Its place in the spectrum, from -1.5 to 1.5, or WHITE until glass has split it.
    vec3 absorption; // That of the open volume which it is in.
};

// Where a path has met a surface.
struct PathVertex {
    Shading at;
    vec3 plane;     // The triangle's normal, on the side that the path came from.
    vec3 bulge;     // From the triangle to the curved surface that its normals stand for.
    float rounding;
    vec4 shares;    // Of lobeShares. What they lack of 1 is the chance of going through.
    bool hair;
};

vec3 offSurface(PathVertex x, vec3 l) { return x.at.p + x.plane * (dot(x.plane, l) < 0.0 ? -x.rounding : x.rounding); }

Ray cameraRay(ivec2 pixel) {
    vec2 point = vec2(pixel) + nextPair(), lens = lensRadius * onDisc(nextPair());
    vec3 origin = viewPoint(point, 0.0) + vec3(lens, 0.0), toward = viewPoint(point, 1.0) - viewPoint(point, 0.0);
    if (lensRadius > 0.0) toward.xy -= lens / focus;
    vec3 start = worldPoint(origin + toward * frame.near), along = worldVector(normalize(toward));
    vec2 span = clamp(unclippedSpan(frame.clip, start, along), 0.0, orthographic() ? frame.far - frame.near : FAR);
    return Ray(start + along * span.x, along, span.y - span.x, RAY_FROM_CAMERA, nextSeed());
}

// A coarse mesh would shadow itself at its terminator, unless shadow rays start from its tangent planes (Hanika, 2021).
vec3 bulgeAt(Hit hit, mat3 corners, vec3 p) {
    vec3 bulge = vec3(0.0), weights = vec3(1.0 - hit.weights.x - hit.weights.y, hit.weights);
    uvec3 vertices = verticesAt(hit);
    for (int i = 0; i < 3; i++) {
        vec3 n = fetchVertex(instances.at[hit.instance].toWorld, hit.submesh, vertices[i]).normal * (hit.front ? 1.0 : -1.0);
        bulge += weights[i] * max(dot(corners[i] - p, n), 0.0) * n;
    }
    return bulge;
}

// Skin and hair bounce light as matte surfaces do. Their own models stand for many bounces at once.
Surface forBounces(Surface s, vec3 v) {
    if (s.model == MODEL_HAIR) s.roughness = 0.5, s.specular = 0.5;
    if (s.model == MODEL_HAIR || scatteringOf(s) == MODEL_SUBSURFACE) removeScattering(s);
    s.normal = direction(s.normal + v * max(0.01 - dot(s.normal, v), 0.0)); // A bump may face away.
    return s;
}

// A point of light in a narrow lobe is too rare to find from a surface that scatters. So a mirror
// throws no caustic of one, and glossy lobes throw a wider one.
BRDF withoutCaustics(BRDF b) {
    float kept = smoothstep(0.005, 0.02, meanAlpha(b));
    vec3 albedo = b.specular;
    scaleSpecular(b, kept);
    b.specular = albedo, b.alpha = max(b.alpha, SCATTERING_ALPHA), b.alphaAlong = max(b.alphaAlong, SCATTERING_ALPHA);
    return b;
}

Shading forLamps(Shading at, bool scattered) {
    if (scattered) at.base = withoutCaustics(at.base), at.coat = withoutCaustics(at.coat);
    return at;
}

// More suns than this take turns.
const uint MOST_SUNS = 4u;

// A vertex's shadow rays. They are traced once the path has left it, so that it takes no registers meanwhile.
ShadowRay shadowRays[MOST_SUNS + 4u];
uint shadowRayCount;

LightSample sampleSunOfTurn(uint turn, vec2 u, float choice) {
    uint sharers = (rayScene.suns - turn + MOST_SUNS - 1u) / MOST_SUNS;
    Light sun = sceneLights[turn + MOST_SUNS * min(uint(choice * float(sharers)), sharers - 1u)];
    sun.color *= float(sharers);
    return sampleSun(sun, u);
}

// Lists the light that a surface sends along the path straight from each sun, a lamp, an emitter and the sky.
void sampleSources(Path path, PathVertex x) {
    uint suns = min(rayScene.suns, MOST_SUNS);
    for (uint i = 0u; i < suns + (SHAPED_LIGHTS ? 4u : 3u); i++) {
        vec2 u = nextPair(), point = nextPair();
        uint seed = nextSeed();
        LightSample s = noLight();
        if (i < suns) s = sampleSunOfTurn(i, u, point.x);
        else if (i == suns && rayScene.lights > rayScene.suns) s = sampleAnyLamp(forLamps(x.at, path.scattered), u.x, point);
        else if (i == suns + 1u && rayScene.emitters > 0u) s = sampleEmission(x.at.p, u.x, point);
        else if (i == suns + 2u && rayScene.hasSkyTable != 0u) s = sampleSky(u.x, point);
        else if (SHAPED_LIGHTS && i == suns + 3u && rayScene.lights > rayScene.suns) s = sampleLampsInLobe(forLamps(x.at, path.scattered), u, point);
        s = receivedBy(x.at.appearance, s);
        if (s.lux == vec3(0.0)) continue;
        Shading at = forLamps(x.at, path.scattered && s.density == 0.0);
        if (s.density == 0.0 && x.hair) at.hair = true;
        vec3 light = s.lux * reflectLight(at, s.l, 1.0) * powerHeuristic(s.density, scatterDensity(x.at, x.shares, s.l));
        bool crosses = at.hair || at.backlit && dot(at.n, s.l) < 0.0;
        // Light from behind the triangle's plane reaches only a smooth surface's terminator.
        vec3 origin = crosses ? offSurface(x, s.l) : offSurface(x, x.plane) + (s.density == 0.0 ? x.bulge * saturate(1.0 - 3.0 * dot(x.plane, s.l)) : vec3(0.0));
        if (largest(light) > 0.0) shadowRays[shadowRayCount++] = ShadowRay(Ray(origin, s.l, s.casts ? s.distance : 0.0, s.ray, seed), path.throughput * light);
    }
}

// The index of refraction that a path finds. Dispersion leaves it one hue, and each channel has a third of the hues.
float iorFor(inout Path path, uint m) {
    if (!LOBES || materials.at[m].dispersion == 0.0) return materials.at[m].ior;
    float u = nextPair().x;
    if (path.hue == WHITE) path.hue = 3.0 * u - 1.5, path.throughput *= 3.0 * vec3(equal(ivec3(3.0 * u), ivec3(0, 1, 2)));
    return max(materials.at[m].ior + materials.at[m].dispersion * path.hue, 1.0);
}

// Takes the path on from a surface, whose glass lets the given share through.
void scatter(inout Path path, PathVertex x, vec3 through, bool solid, uint m) {
    vec2 u = nextPair();
    float choice = nextPair().x, reflecting = dot(x.shares, vec4(1.0)), alpha;
    vec3 l;
    if (choice >= reflecting && largest(through) > 0.0) {
        l = sampleTransmission(x.at, solid, solid ? iorFor(path, m) : materials.at[m].ior, u);
        if (dot(l, x.plane) > 0.0) l = reflect(l, x.plane);
        path.throughput *= through / (1.0 - reflecting);
        if (hasFlag(m, MATERIAL_OPEN_VOLUME)) path.absorption = materials.at[m].absorption;
    } else {
        l = sampleScatter(x.at, x.shares, choice, u, alpha);
        path.from = x.at.p, path.density = scatterDensity(x.at, x.shares, l), path.scattered = path.scattered || alpha >= SCATTERING_ALPHA;
        path.throughput *= path.density > 0.0 ? reflectLight(x.at, l, 1.0) / path.density : vec3(0.0);
        // A normal that leans may send it into the surface. No light sample goes that way.
        if (dot(l, x.at.n) > 0.0 && dot(l, x.plane) < 0.0) l = reflect(l, x.plane);
    }
    path.ray = Ray(offSurface(x, l), l, FAR, 0u, nextSeed());
}

// Adds a surface's light to the path, and takes the path on.
void visit(inout Path path, Hit hit, bool isFirst) {
    uint m = materialAt(hit);
    mat3 corners = cornersAt(hit);
    Interpolants v = interpolantsAt(hit);
    vec3 emission, toEye = -path.ray.direction, plane = direction(cross(corners[1] - corners[0], corners[2] - corners[0]));
    Surface s = evaluateMaterial(m, materials.at[m].model, v, evaluateBaseColor(m, v).rgb, emission);
    if (isFirst) imageStore(gbufferC, ivec2(gl_GlobalInvocationID.xy), vec4(encodeSRGB(s.baseColor), 1.0));
    if (emission != vec3(0.0) && (hit.front || hasFlag(m, MATERIAL_DOUBLE_SIDED))) {
        path.light += path.throughput * emission * powerHeuristic(path.density, emitterDensity(hit, corners, v.position - path.from));
    }
    if (s.model == MODEL_UNLIT) {
        if (path.scattered) path.light += path.throughput * s.baseColor;
        else path.unlit += vec4(path.throughput * s.baseColor, luminance(path.throughput));
        path.throughput = vec3(0.0);
        return;
    }
    if (hasLobes(s)) s.lobes = evaluateLobes(m, v, 0.0);
    PathVertex x;
    x.plane = faceforward(plane, -toEye, plane), x.bulge = bulgeAt(hit, corners, v.position), x.rounding = roundingAt(corners), x.hair = s.model == MODEL_HAIR;
    x.at = beginShading(forBounces(s, toEye), false, v.position, toEye);
    addBRDFs(x.at);
    x.at.appearance = appearanceFlagsOf(hit.instance);
    float transmission = materials.at[m].transmission * readMap(m, MAP_TRANSMISSION, v.at).r;
    bool solid = transmission > 0.0 && materials.at[m].thickness > 0.0;
    if (solid && !hit.front) {
        vec3 l = sampleExit(x.at, iorFor(path, m), nextPair(), nextPair().x);
        path.throughput *= exp(-materials.at[m].absorption * hit.distance);
        if (hasFlag(m, MATERIAL_OPEN_VOLUME) && dot(l, x.plane) < 0.0) path.absorption = vec3(0.0);
        path.ray = Ray(offSurface(x, l), l, FAR, 0u, nextSeed());
        return;
    }
    if (LOBES && s.lobes.transmission.a > 0.0 && materials.at[m].thickness > 0.0 && !hit.front) path.throughput *= exp(-materials.at[m].absorption * hit.distance);
    vec3 through = takeTransmission(x.at, transmission);
    x.shares = lobeShares(x.at);
    x.shares /= max(dot(x.shares, vec4(1.0)) + largest(through), 1e-20);
    sampleSources(path, x);
    scatter(path, x, through, solid, m);
}

// What a path from the camera meets, if it has only passed through glass.
vec3 seenAlong(vec3 l) { return environment.sky.present != 0u ? skyAsSeen(l, 0.0) : backdropAsSeen(l); }

// As in the live frame, only the air before the first surface counts, and not before an unlit one.
void crossAir(inout Path path, Hit hit) {
    if (materials.at[materialAt(hit)].model == MODEL_UNLIT) return;
    Veil air = airBefore(path.ray.origin + path.ray.direction * hit.distance, -path.ray.direction, hit.distance);
    path.light += air.light, path.throughput *= air.transmittance;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inOutput(pixel)) return;
    samplerSeed = hashed(pixel.x + hashed(pixel.y)), samplerIndex = samples;
    Path path = Path(cameraRay(pixel), vec3(1.0), vec3(0.0), vec4(0.0), vec3(0.0), 0.0, false, WHITE, vec3(0.0));
    imageStore(sceneDepth, pixel, vec4(0.0));
    imageStore(gbufferC, pixel, vec4(0.0));
    for (int bounce = 0; bounce < MOST_BOUNCES; bounce++) {
        Hit hit = closestHit(path.ray);
        if (hit.instance == NO_HIT) {
            vec3 l = path.ray.direction;
            path.throughput *= step(path.absorption, vec3(0.0));
            path.light += path.throughput * (path.density == 0.0 ? seenAlong(l) : backdropRadiance(l) * powerHeuristic(path.density, skyDensity(l)));
            break;
        }
        if (bounce == 0) {
            vec4 clip = frame.worldToClip * vec4(path.ray.origin + path.ray.direction * hit.distance, 1.0);
            imageStore(sceneDepth, pixel, vec4(clip.z / clip.w));
            crossAir(path, hit);
        }
        if (!leavesSolid(hit)) path.throughput *= exp(-path.absorption * hit.distance); // A solid's far side does that itself.
        shadowRayCount = 0u;
        visit(path, hit, bounce == 0);
        for (uint i = 0u; i < shadowRayCount; i++) path.light += arriving(shadowRays[i]);
        float survival = bounce < CERTAIN_BOUNCES ? float(largest(path.throughput) > 0.0) : min(largest(path.throughput), 1.0);
        if (!(nextPair().x < survival)) break;
        path.throughput /= survival;
    }
    float share = 1.0 / float(samples + 1u);
    vec4 light = vec4(numbersOf(path.light), 0.0), unlit = vec4(numbersOf(path.unlit.rgb), saturate(path.unlit.a));
    if (samples > 0u) light = mix(imageLoad(meanLight, pixel), light, share), unlit = mix(imageLoad(meanUnlit, pixel), unlit, share);
    imageStore(meanLight, pixel, light);
    imageStore(meanUnlit, pixel, unlit);
    imageStore(resolved, pixel, vec4(forHalf(light.rgb * preExposure() + unlit.rgb), 1.0));
    imageStore(resolvedUnlit, pixel, unlit.aaaa);
}
