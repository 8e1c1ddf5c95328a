#version 460
// Chooses among the lamps that reach each pixel. Maps settle some. If the rest are more than there are rays, those
// are dealt out by the light that each would give: mostly to the lamps that were lately seen nearby, so that
// a bright one behind a wall does not take them all.
#include "receiver.glsl"
#include "lamp_picks.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

readonly buffer TileLights { uint tileLights[]; };
readonly buffer LastSeen { uint lastSeen[]; };
writeonly buffer Seen { uint seen[]; };
layout(rg32ui) uniform writeonly uimage2DArray picks;

// The most of the rays that look for lamps which were not seen.
const float SEARCHING = 0.2;
// That of a ray which could have gone to any lamp.
const float LOTTERY_NOISE = 48.0;

shared uint wasSeen[SEEN_WORDS], isSeen[SEEN_WORDS];

bool wasLatelySeen(uint lamp) { return (wasSeen[wordOf(lamp)] & bitOf(lamp)) != 0u; }

// One word of the lamps that were seen in the 3×3 tiles around where this one was.
uint recall(uint word) {
    ivec2 middle = min(ivec2(gl_WorkGroupID.xy) * TILE_SIZE + TILE_SIZE / 2, frame.sceneSize - 1), tiles = (frame.previousSceneSize + TILE_SIZE - 1) / TILE_SIZE;
    vec2 uv = screenUV(vec2(middle) + 0.5) - cameraMotion(middle, fetchDepth(sceneDepth, middle));
    ivec2 first = ivec2(saturate(uv) * vec2(frame.previousSceneSize)) / TILE_SIZE - 1;
    uint bits = 0u;
    for (int i = 0; i < 9; i++) {
        ivec2 tile = clamp(first + ivec2(i % 3, i / 3), ivec2(0), tiles - 1);
        bits |= lastSeen[(tile.y * tiles.x + tile.x) * SEEN_WORDS + word];
    }
    return tracing.clock > 0u ? bits : 0u;
}

// What the receiver would reflect of a lamp that casts, with no shadow.
vec3 estimate(uint lamp) {
    vec3 l = lights[lamp].position - receiver.p, light = vec3(0.0);
    float distance2 = dot(l, l), angle = min(lights[lamp].extent * inversesqrt(distance2), 1.0);
    bool reaches = all(bvec3(distance2 < square(lights[lamp].range), cosineToward(direction(l), angle) > 0.0, lights[lamp].caster != 0u));
    if (reaches && shinesOn(lights[lamp].ignoredLayers, receiver.appearance)) light = responseTo(direction(l), angle) * lampLux(lights[lamp], receiver.p, l);
    return light;
}

// Where many lamps share a ray, a map would cost more than it saves. It shows only the middle of a lamp with a size.
const uint MOST_WITH_MAPS = 8u;
uint lampsInTile;
bool asksMap(uint lamp) { return lampsInTile <= MOST_WITH_MAPS && lights[lamp].faces != 0u && lights[lamp].extent == 0.0; }

float weightOf(vec3 light) { return light.r + light.g + light.b; }

// The lamps that wait for a ray, of one kind.
struct Group {
    vec3 light;
    float count, squares;
};

struct Survey {
    vec3 all, lit;
    Group seen, unseen;
};

// The weights of a tile's first lamps: negated if they were not seen, and 0 if they need no ray. The others are estimated twice.
const uint NOTED = 96u;
float noted[NOTED];

Survey survey(uint firstWord) {
    Group none = Group(vec3(0.0), 0.0, 0.0);
    Survey s = Survey(vec3(0.0), vec3(0.0), none, none);
    for (uint word = 0u, place = 0u; word < lightWords(); word++) {
        for (uint bits = tileLights[firstWord + word]; bits != 0u; bits &= bits - 1u, place++) {
            uint lamp = frame.suns + 32u * word + findLSB(bits), verdict = UNSURE;
            vec3 light = estimate(lamp);
            float weight = 0.0;
            if (light != vec3(0.0)) {
                if (asksMap(lamp)) {
                    vec3 l = direction(lights[lamp].position - receiver.p);
                    float blocker;
                    verdict = testMap(mapToward(lights[lamp], l), l, l, 0.0, blocker);
                    if (verdict == LIT && (tracing.flags & SOME_ONE_SIDED) != 0u) verdict = UNSURE;
                    if (verdict == LIT) s.lit += light, atomicOr(isSeen[wordOf(lamp)], bitOf(lamp));
                }
                s.all += light, weight = verdict != UNSURE ? 0.0 : wasLatelySeen(lamp) ? weightOf(light) : -weightOf(light);
                if (weight > 0.0) s.seen = Group(s.seen.light + light, s.seen.count + 1.0, s.seen.squares + square(weight));
                if (weight < 0.0) s.unseen = Group(s.unseen.light + light, s.unseen.count + 1.0, s.unseen.squares + square(weight));
            }
            if (place < NOTED) noted[place] = weight;
        }
    }
    return s;
}

// The lamp on which a number falls, and the chance that it had, or 0. Those that were seen share the numbers up to a
// split. Half of the rest go out evenly, or a dim lamp would never be found among bright ones.
float choose(uint firstWord, Survey s, float number, float split, bool evenly, inout Pick pick) {
    bool known = number < split;
    float forWeight = evenly ? 0.0 : known ? split / weightOf(s.seen.light) : 0.5 * (1.0 - split) / weightOf(s.unseen.light);
    float forEach = evenly ? 1.0 / (s.seen.count + s.unseen.count) : known ? 0.0 : 0.5 * (1.0 - split) / s.unseen.count, chance = 0.0;
    number -= known ? 0.0 : split;
    for (uint word = 0u, place = 0u; word < lightWords() && number >= 0.0; word++) {
        for (uint bits = tileLights[firstWord + word]; bits != 0u && number >= 0.0; bits &= bits - 1u, place++) {
            pick.lamp = frame.suns + 32u * word + findLSB(bits);
            float weight = place < NOTED ? noted[place] : weightOf(estimate(pick.lamp)) * (wasLatelySeen(pick.lamp) ? 1.0 : -1.0);
            weight = evenly ? abs(weight) : known ? weight : -weight;
            chance = weight > 0.0 ? forWeight * weight + forEach : 0.0, number -= chance;
        }
    }
    pick.within = saturate(1.0 + number / chance);
    return number < 0.0 ? chance : 0.0;
}

// What a sample of a point of a lamp with a size is worth, beside the estimate from its middle.
float worthOfPoint(Pick pick, ivec2 pixel, uint ray) {
    LampPoint point = pointOf(pick, pixel, ray);
    vec3 l, lux = lampLux(lights[pick.lamp], receiver.p, l);
    float angle = min(lights[pick.lamp].extent / distance(lights[pick.lamp].position, receiver.p), 1.0);
    return min(weightOf(point.lux) * cosineToward(point.l, 0.0) / max(weightOf(lux) * cosineToward(l, 0.25 * angle), 1e-30), 4.0);
}

// Returns a sample that lacks the light of its picks, and counts those.
ShadowSample sampleLamps(ivec2 pixel, inout uint picked) {
    uint firstWord = tileIndex(ivec2(gl_WorkGroupID.xy)) * lightWords();
    lampsInTile = 0u;
    for (uint word = 0u; word < lightWords(); word++) lampsInTile += bitCount(tileLights[firstWord + word]);
    Survey s = survey(firstWord);
    float waiting = s.seen.count + s.unseen.count, rays = waiting <= float(tracing.exactLamps) ? waiting : float(tracing.rays);
    if (rays == 0.0) return ShadowSample(ratioOf(s.lit, s.all), sign(s.all), 0.0);
    bool eachHasRay = rays == waiting, guided = !eachHasRay && s.seen.count > 0.0;
    float split = guided ? 1.0 - min(SEARCHING, 4.0 * weightOf(s.unseen.light) / weightOf(s.seen.light)) : 0.0;

    // What the unseen lamps would add to the whole is left out of it, since it is nearly all noise.
    vec3 expected = s.lit + s.seen.light + (guided ? vec3(0.0) : s.unseen.light);
    Group lottery = guided ? s.seen : s.unseen;
    float disagreement = (square(weightOf(lottery.light)) - lottery.squares) / square(weightOf(expected)) + (1.0 - split) * float(guided);
    ShadowSample sum = ShadowSample(s.lit, s.lit, eachHasRay ? 0.0 : LOTTERY_NOISE * saturate(disagreement) / rays + 0.01);
    for (float ray = 0.0; ray < rays; ray++) {
        Pick pick = Pick(0u, sharers != ALONE, 0.0, vec3(0.0));
        float chance = choose(firstWord, s, (ray + mix(0.0001, 0.9999, ditherAt(pixel).x)) / rays, split, eachHasRay, pick);
        if (chance == 0.0) continue;
        vec3 light = estimate(pick.lamp) / (chance * rays);
        if (lights[pick.lamp].extent > 0.0) light *= worthOfPoint(pick, pixel, picked), sum.noise = max(sum.noise, 0.01);
        pick.light = ratioOf(light, s.all), pick = unpackPick(packPick(pick));
        if (pick.light != vec3(0.0)) imageStore(picks, ivec3(pixel, picked++), packPick(pick));
        if (!guided || wasLatelySeen(pick.lamp)) sum.whole += pick.light * s.all;
    }
    // In a channel that only unseen lamps have, nothing else says that the pixel counts.
    return ShadowSample(ratioOf(sum.shadowed, s.all), mix(ratioOf(sum.whole, expected), sign(s.all), equal(expected, vec3(0.0))), sum.noise);
}

void main() {
    uint thread = gl_LocalInvocationIndex, picked = 0u;
    if (thread < SEEN_WORDS) wasSeen[thread] = recall(thread), isSeen[thread] = 0u;
    ivec2 tile = ivec2(gl_WorkGroupID.xy), pixel = tile * TILE_SIZE + pixelInTile(thread / 64u, thread % 64u);
    bool samples = takesSample(pixel, ofFrontLayer() ? ivec2(0) : turnOfSharers()), receives = samples && findReceiver(pixel);
    barrier();
    if (samples) storeSample(pixel, receives ? sampleLamps(pixel, picked) : ShadowSample(vec3(0.0), vec3(0.0), 0.0));
    if (inScene(pixel) && picked < max(tracing.exactLamps, tracing.rays)) imageStore(picks, ivec3(pixel, picked), uvec4(0u));
    barrier();
    if (thread < SEEN_WORDS) seen[tileIndex(tile) * SEEN_WORDS + thread] = isSeen[thread];
}
