#version 460
// Takes one sample of the light that reaches a point: a ray at random, and one each toward an emitter and
// the peaks of the sky. The point is a cell's, a froxel's or a pixel's.
#include "incoming.glsl"
#include "cells.glsl"
#include "depth_plane.glsl"
#include "gather.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D sceneDepth;
uniform sampler2D gbufferA;
uniform sampler2D gbufferB;
layout(binding = 59) uniform sampler2D gbufferC;
layout(binding = 60) uniform usampler2DArray gbufferG;
writeonly buffer VolumeSamples { mat3x4 volumeSamples[]; };
layout(rgba16f) uniform writeonly image2D sampledLight;
layout(rgba16f) uniform writeonly image2D sampledLean;
layout(rg32ui) uniform writeonly uimage2D guides;

layout(push_constant) uniform Constants { Tracing tracing; };

// A linear function of the normal would be 8/3 for light that is smooth, and less for a point of it.
const float LEAN = 2.0;

struct Receiver {
    vec3 p, n, plane; // The normals are zero in the air.
    vec3 direction;
    Visitor visitor;
    uint result;     // Where its sample goes.
};

uint thread() { return gl_WorkGroupID.x * 64u + gl_LocalInvocationIndex; }

bool fromCell(out Receiver r) {
    uint slot = liveCells[thread() / tracing.samples], turn = thread() % tracing.samples;
    if (slot == NO_CELL) return false;
    uint key = cacheKeys[slot / 4u][slot % 4u], life = key & LIFE_MASK, normal = cells[slot].normal;
    samplerSeed = key - life, samplerIndex = tracing.clock * tracing.samples + turn;
    vec3 n = decodeOctahedral(unpackSnorm2x16(normal)), p = cells[slot].position;
    r.result = slot * tracing.samples + turn;
    r = Receiver(p, n, n, onHemisphere(n, nextPair()), Visitor(r.result, max(life, LIFE_PER_BOUNCE) - LIFE_PER_BOUNCE, normal & cache.shotMask), r.result);
    return true;
}

bool fromScout(out Receiver r) {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec4 place = vec4((vec2(at) + beginSamples(uvec2(at), tracing.clock)) / vec2(tracing.grid) * 2.0 - 1.0, 0.0, 1.0);
    Visitor who = Visitor(tracing.firstScoutVisit + at.y * tracing.grid.x + at.x, FULL_LIFE, tracing.shot);
    vec3 origin = place * tracing.scoutOrigin, along = normalize(place * tracing.scoutDirection);
    origin += along * max(unclippedSpan(cache.shots[tracing.shot].clip, origin, along).x, 0.0);
    r = Receiver(origin, vec3(0.0), vec3(0.0), along, who, 0u);
    return inGrid(at, tracing.grid);
}

// A froxel is sampled only where the camera sees, so no light comes from behind a wall. Its rays go in
// opposite pairs, so light that is the same all around has no moment.
bool fromFroxel(out Receiver r) {
    uint froxel = thread() / tracing.samples, turn = thread() % tracing.samples, columns = tracing.grid.x * tracing.grid.y;
    samplerSeed = hashed(froxel), samplerIndex = (tracing.clock * tracing.samples + turn) / 2u;
    vec2 u = nextPair(), point = (vec2(froxel % tracing.grid.x, froxel % columns / tracing.grid.x) + nextPair()) / vec2(tracing.grid) * vec2(frame.sceneSize);
    ivec2 pixel = ivec2(point);
    float surface = viewDistance(fetchDepth(sceneDepth, pixel)), distance = volumeDistance((float(froxel / columns) + nextPair().x) / VOLUME_SLICES);
    vec3 view = viewPoint(vec2(pixel) + 0.5, min(unclippedDistance(vec2(pixel) + 0.5, distance), surface - 0.02 * abs(surface)));
    float z = 1.0 - u.x;
    vec3 l = vec3(onDisc(vec2(1.0 - z * z, u.y)), z) * (turn % 2u == 0u ? 1.0 : -1.0);
    samplerSeed += turn % 2u;
    r = Receiver(worldPoint(view), vec3(0.0), vec3(0.0), l, Visitor(cache.firstVolumeVisit + thread(), FULL_LIFE - LIFE_PER_BOUNCE, cache.shot), thread());
    return froxel < columns * VOLUME_SLICES;
}

// The share of the light that a pixel's diffuse lobes take from behind it, in each channel.
vec3 shareFromBehind(ivec2 pixel, vec4 a, vec4 b) {
    if (!LOBES || (unpackMask(a, b) & HAS_LOBES) == 0u) return vec3(0.0);
    Lobes o = fetchLobes(gbufferG, pixel);
    vec3 behind = o.transmission.rgb * o.transmission.a;
    return behind / (behind + decodeSRGB(fetchScene(gbufferC, pixel).rgb) * (1.0 - o.transmission.a) + 0.25 * o.sheen.rgb + 1e-4);
}

// A pixel that light comes through samples one of its sides, so that the mean is of both.
vec3 sideWeight = vec3(1.0);
bool isBehind = false;

// While rays are shed, a work group has one texel of each 2×2, so that those with none to trace end together.
ivec2 ownTexel() {
    ivec2 group = ivec2(gl_WorkGroupID.xy);
    return tracing.shed > 0.0 ? group / 2 * TURN_TILE + 2 * ivec2(gl_LocalInvocationID.xy) + (group & 1) : ivec2(gl_GlobalInvocationID.xy);
}

bool gathers(float depth, vec4 a, vec4 b) { return depth != 0.0 && unpackModel(a, b) != MODEL_UNLIT && (unpackMask(a, b) & BAKED) == 0u; }

// The texels of a 2×2 take turns: the first, then the one opposite, then the others. One whose turn does not
// come may borrow the first's sample, so it traces after all if that has none.
bool waitsForTurn(ivec2 texel, uint fromFirst, ivec2 size) {
    float turn = fromFirst == 0u ? 0.0 : float(fromFirst % 3u + 1u);
    if (turn + 0.999 * whiteNoise(uvec2(texel / TURN_TILE), tracing.clock).x < 4.0 - 3.0 * tracing.shed) return false;
    ivec2 first = partnerOf(texel, fromFirst), pixel = pixelOf(first, cache.stride);
    return inGrid(first, size) && gathers(fetchDepth(sceneDepth, pixel), fetchScene(gbufferA, pixel), fetchScene(gbufferB, pixel));
}

bool fromPixel(out Receiver r) {
    ivec2 texel = ownTexel(), size = gatherSize(frame.sceneSize, cache.stride), pixel = pixelOf(texel, cache.stride);
    if (!inGrid(texel, size)) return false;
    float depth = fetchDepth(sceneDepth, pixel);
    vec4 a = fetchScene(gbufferA, pixel), b = fetchScene(gbufferB, pixel);
    if (!gathers(depth, a, b)) {
        imageStore(guides, texel, uvec4(0u));
        return false;
    }
    vec3 view = viewPosition(pixel, depth), n = unpackNormal(a), plane = planeAt(sceneDepth, pixel, depth, n);
    imageStore(guides, texel, packGuide(Guide(-view.z != 0.0 ? -view.z : 1e-20, n, plane)));
    uint fromFirst = (texel.x & 1 | (texel.y & 1) << 1) ^ tracing.clock % 4u;
    if (waitsForTurn(texel, fromFirst, size)) {
        imageStore(sampledLight, texel, vec4(vec3(0.0), fromFirst));
        return false;
    }
    vec2 u = beginSamples(uvec2(texel), tracing.clock);
    vec3 origin = rayOrigin(view, plane), behind = shareFromBehind(pixel, a, b);
    if (behind != vec3(0.0)) {
        float chance = largest(behind) / (largest(behind) + largest(1.0 - behind));
        isBehind = takes(chance, u.y), sideWeight = isBehind ? behind / chance : (1.0 - behind) / (1.0 - chance);
    }
    if (isBehind) n = -n, plane = -plane, origin = mix(worldPoint(view), origin, -1.5); // As deep as a shadow ray starts.
    vec3 l = onHemisphere(n, u);
    // One in four is enough to keep the cells alive.
    bool visits = fromFirst == 0u;
    Visitor who = Visitor(cache.firstGatherVisit + texel.y / 2 * ((size.x + 1) / 2) + texel.x / 2, visits ? FULL_LIFE : 0u, cache.shot);
    r = Receiver(origin, n, plane, dot(l, plane) < 0.0 ? reflect(l, plane) : l, who, 0u);
    return true;
}

// For each steradian. It is also a direction's weight in the mean.
float densityToward(Receiver r, vec3 l) { return tracing.kind == FROM_VOLUME ? 0.25 / PI : max(dot(r.n, l), 0.0) / PI; }

uint packDirection(vec3 d) { return packSnorm2x16(encodeOctahedral(d + vec3(0.0, 0.0, 1e-9))); }

void main() {
    Receiver r;
    if (!(tracing.kind == FROM_CELLS ? fromCell(r) : tracing.kind == FROM_SCOUTS ? fromScout(r) : tracing.kind == FROM_VOLUME ? fromFroxel(r) : fromPixel(r))) return;
    unseenLayers = cache.shots[r.visitor.shot].ignoredLayers;
    Ray ray = Ray(r.p, r.direction, FAR, tracing.kind == FROM_SCOUTS ? RAY_FROM_CAMERA : 0u, nextSeed());
    Query q = Query(ray, max(densityToward(r, r.direction), 1e-6), 0.0, 0.2, r.visitor);
    uvec4 waiting = uvec4(packDirection(r.n), packDirection(r.plane), packDirection(r.direction), packSharedExponent(sideWeight)); // In fewer registers.
    Incoming found = traceIncoming(q, false);
    r.n = unpackDirection(waiting.x), r.plane = unpackDirection(waiting.y), r.direction = unpackDirection(waiting.z);
    if (tracing.kind == FROM_SCOUTS) return;

    // The volume leaves the sky to its readers, which know their normals.
    bool leavesSky = tracing.kind == FROM_VOLUME && q.density > 0.0;
    vec3 light = found.light;
    if (!leavesSky && found.escaped != vec3(0.0)) light += found.escaped * backdropRadiance(q.ray.direction) * powerHeuristic(q.density, skyDensity(q.ray.direction));
    vec3 moment = luminance(light) * r.direction;
    for (int sky = 0; sky < 2; sky++) {
        if (sky == 0 ? rayScene.emitters == 0u : rayScene.hasSkyTable == 0u || tracing.kind == FROM_VOLUME) continue;
        vec2 choice = nextPair(), point = nextPair();
        LightSample s = sky == 0 ? sampleEmission(r.p, choice.x, point) : sampleSky(choice.x, point);
        float density = densityToward(r, s.l);
        vec3 aimed = tracing.kind != FROM_VOLUME && dot(s.l, r.plane) < 0.0 ? vec3(0.0) : ifWorthARay(s.lux * density * powerHeuristic(s.density, density), light);
        if (largest(aimed) > 0.0) aimed *= transmittance(Ray(r.p, s.l, s.distance, 0u, ray.seed));
        light += aimed, moment += luminance(aimed) * s.l;
    }

    light = numbersOf(light);
    sideWeight = unpackSharedExponent(waiting.w);
    if (LOBES) moment *= luminance(light * sideWeight) / max(luminance(light), 1e-30) * (isBehind ? -1.0 : 1.0), light *= sideWeight;
    if (tracing.kind == FROM_CELLS) {
        cellSamples[r.result] = vec4(light, 0.0);
        return;
    }
    // A moment is cut down with its light, if that is more than a half float holds.
    vec3 stored = finite(light * preExposure());
    moment = light == vec3(0.0) ? light : forSignedHalf(moment * luminance(stored) / max(luminance(light), 1e-30));
    if (tracing.kind == FROM_VOLUME) {
        float open = leavesSky ? luminance(found.escaped) : 0.0;
        volumeSamples[r.result] = mat3x4(vec4(stored, open), vec4(moment, 0.0), vec4(open * r.direction, 0.0));
    } else {
        imageStore(sampledLight, ownTexel(), vec4(forHalf(stored), 0.0));
        imageStore(sampledLean, ownTexel(), vec4(forSignedHalf(LEAN * (moment - r.n * dot(moment, r.n))), 0.0));
    }
}
