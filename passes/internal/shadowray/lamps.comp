#version 460
// Samples the lamps that reach each pixel. Maps settle some. If the rest are more than there are rays, those
// are dealt out by the light that each would give: mostly to the lamps that were lately seen nearby, so that
// a bright one behind a wall does not take them all.
#include "receiver.glsl"
#include "tiles.glsl"

// Four groups share a tile. Each takes the pixels of like dither, whose rays then go to the same few lamps.
layout(local_size_x = TILE_SIZE / 2, local_size_y = TILE_SIZE / 2) in;

readonly buffer TileLights { uint tileLights[]; };
readonly buffer LastSeen { uint lastSeen[]; };
writeonly buffer Seen { uint seen[]; };

// The most of the rays that look for lamps which were not seen.
const float SEARCHING = 0.2;
// That of a ray which could have gone to any lamp.
const float LOTTERY_NOISE = 48.0;

shared uint wasSeen[SEEN_WORDS], isSeen[SEEN_WORDS];

uint wordOf(uint lamp) { return lights[lamp].caster / 32u % SEEN_WORDS; }
uint bitOf(uint lamp) { return 1u << lights[lamp].caster % 32u; }
void markSeen(uint lamp) { atomicOr(isSeen[wordOf(lamp)], bitOf(lamp)); }
ivec2 tileOfGroup() { return ivec2(gl_WorkGroupID.xy / 2u); }
ivec2 groupsOver(ivec2 sceneSize) { return 2 * ((sceneSize + TILE_SIZE - 1) / TILE_SIZE); }
uint firstWordOf(ivec2 group, ivec2 sceneSize) { return (group.y * groupsOver(sceneSize).x + group.x) * SEEN_WORDS; }

// One word of the lamps that were seen in the 3×3 tiles around where this one was.
uint recall(uint word) {
    ivec2 middle = min(tileOfGroup() * TILE_SIZE + TILE_SIZE / 2, frame.sceneSize - 1), last = groupsOver(frame.previousSceneSize) - 1;
    vec2 uv = screenUV(vec2(middle) + 0.5) - cameraMotion(middle, fetchDepth(sceneDepth, middle));
    ivec2 first = 2 * (ivec2(saturate(uv) * vec2(frame.previousSceneSize)) / TILE_SIZE - 1);
    uint bits = 0u;
    for (int i = 0; i < 36; i++) bits |= lastSeen[firstWordOf(clamp(first + ivec2(i % 6, i / 6), ivec2(0), last), frame.previousSceneSize) + word];
    return tracing.clock > 0u ? bits : 0u;
}

// What the receiver would reflect of a lamp that casts, with no shadow.
vec3 estimate(uint lamp) {
    vec3 l = lights[lamp].position - receiver.p;
    float distance2 = dot(l, l);
    if (distance2 >= square(lights[lamp].range) || lights[lamp].caster == 0u || !shinesOn(lights[lamp].ignoredLayers, receiver.appearance)) return vec3(0.0);
    float response = responseTo(direction(l), min(lights[lamp].extent * inversesqrt(distance2), 1.0));
    return response > 0.0 ? response * lampLux(lights[lamp], receiver.p, l) : vec3(0.0);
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
    uint settled; // A bit for each lamp whose map is asked.
};

Survey survey(uint firstWord) {
    Group none = Group(vec3(0.0), 0.0, 0.0);
    Survey s = Survey(vec3(0.0), vec3(0.0), none, none, 0u);
    uint nextMapped = 1u;
    for (uint word = 0u; word < lightWords(); word++) {
        for (uint bits = tileLights[firstWord + word]; bits != 0u; bits &= bits - 1u) {
            uint lamp = frame.suns + 32u * word + findLSB(bits), verdict = UNSURE;
            vec3 light = estimate(lamp);
            if (light == vec3(0.0)) continue;
            if (asksMap(lamp)) {
                vec3 l = direction(lights[lamp].position - receiver.p);
                verdict = testMap(mapToward(lights[lamp], l), l, l, 0.0);
                if (verdict == LIT && (tracing.flags & SOME_ONE_SIDED) != 0u) verdict = UNSURE;
                s.settled |= verdict != UNSURE ? nextMapped : 0u, nextMapped <<= 1;
            }
            s.all += light;
            if (verdict == LIT) s.lit += light, markSeen(lamp);
            if (verdict != UNSURE) continue;
            if ((wasSeen[wordOf(lamp)] & bitOf(lamp)) != 0u) s.seen = Group(s.seen.light + light, s.seen.count + 1.0, s.seen.squares + square(weightOf(light)));
            else s.unseen = Group(s.unseen.light + light, s.unseen.count + 1.0, s.unseen.squares + square(weightOf(light)));
        }
    }
    return s;
}

// For each ray: a lamp, the chance that it had, and where in that chance the ray's number fell.
struct Choices {
    uvec4 lamp;
    vec4 chance, within;
};

// The lamps that were seen share the numbers up to a split. Half of the rest go out evenly, or a dim lamp
// would never be found among bright ones.
Choices choose(uint firstWord, Survey s, float rays, float u, float split, bool evenly) {
    Choices c = Choices(uvec4(0u), vec4(0.0), vec4(0.0));
    vec2 starts = vec2(0.0, split);
    vec4 numbers = (vec4(0.0, 1.0, 2.0, 3.0) + u) / rays;
    uint nextMapped = 1u;
    for (uint word = 0u; word < lightWords() && dot(sign(c.chance), vec4(1.0)) < rays; word++) {
        for (uint bits = tileLights[firstWord + word]; bits != 0u; bits &= bits - 1u) {
            uint lamp = frame.suns + 32u * word + findLSB(bits), settled = 0u;
            float weight = weightOf(estimate(lamp));
            if (weight == 0.0) continue;
            if (asksMap(lamp)) settled = s.settled & nextMapped, nextMapped <<= 1;
            if (settled != 0u) continue;
            bool known = !evenly && (wasSeen[wordOf(lamp)] & bitOf(lamp)) != 0u;
            float chance = known ? split * weight / weightOf(s.seen.light) :
                evenly ? 1.0 / (s.seen.count + s.unseen.count) : (1.0 - split) * mix(weight / weightOf(s.unseen.light), 1.0 / s.unseen.count, 0.5);
            vec4 past = numbers - (known ? starts.x : starts.y);
            bvec4 taken = equal(step(0.0, past), step(-chance, -past));
            c = Choices(mix(c.lamp, uvec4(lamp), taken), mix(c.chance, vec4(chance), taken), mix(c.within, past, taken));
            starts += known ? vec2(chance, 0.0) : vec2(0.0, chance);
        }
    }
    return c;
}

ShadowSample sampleLamps(ivec2 pixel) {
    uint firstWord = tileIndex(pixel / TILE_SIZE) * lightWords();
    lampsInTile = 0u;
    for (uint word = 0u; word < lightWords(); word++) lampsInTile += bitCount(tileLights[firstWord + word]);
    Survey s = survey(firstWord);
    float waiting = s.seen.count + s.unseen.count, rays = waiting <= float(tracing.exactLamps) ? waiting : float(tracing.rays);
    if (rays == 0.0) return ShadowSample(ratioOf(s.lit, s.all), sign(s.all), 0.0);
    bool eachHasRay = rays == waiting, guided = !eachHasRay && s.seen.count > 0.0;
    float split = guided ? 1.0 - min(SEARCHING, 4.0 * weightOf(s.unseen.light) / weightOf(s.seen.light)) : 0.0;
    vec2 u = ditherAt(pixel);
    Choices c = choose(firstWord, s, rays, mix(0.0001, 0.9999, u.x), split, eachHasRay);

    // What the unseen lamps would add to the whole is left out of it, since it is nearly all noise.
    vec3 expected = s.lit + s.seen.light + (guided ? vec3(0.0) : s.unseen.light), passed;
    Group lottery = guided ? s.seen : s.unseen;
    float disagreement = (square(weightOf(lottery.light)) - lottery.squares) / square(weightOf(expected)) + (1.0 - split) * float(guided);
    ShadowSample sum = ShadowSample(s.lit, s.lit, eachHasRay ? 0.0 : LOTTERY_NOISE * saturate(disagreement) / rays + 0.01);
    for (uint traced = ~0u, k = 0u; k < uint(rays); k++) {
        if (c.chance.x > 0.0) {
            Light lamp = lights[c.lamp.x];
            LampPoint point = sampleLamp(lamp, receiver.p, vec2(min(c.within.x / c.chance.x, 0.99999), fract(u.y + 0.618 * float(k))));
            vec3 toLamp = lamp.position - receiver.p, l = direction(toLamp), light = estimate(c.lamp.x) / (c.chance.x * rays);
            float angle = min(lamp.extent / length(toLamp), 1.0);
            if (lamp.extent > 0.0) {
                vec3 centre;
                light *= min(weightOf(point.lux) * cosineToward(point.l, 0.0) / max(weightOf(lampLux(lamp, receiver.p, centre)) * cosineToward(l, 0.25 * angle), 1e-30), 4.0);
                sum.noise = max(sum.noise, 0.01);
            }
            if (light != vec3(0.0) && (c.lamp.x != traced || lamp.extent > 0.0)) {
                passed = traceShadow(point.l, point.distance, RAY_TO_LAMP | rayToward(lamp), lamp.extent / point.distance, mapToward(lamp, l), sum.noise), traced = c.lamp.x;
            }
            if (light != vec3(0.0)) sum.shadowed += light * passed;
            if (light != vec3(0.0) && passed != vec3(0.0)) markSeen(c.lamp.x);
            if (!guided || (wasSeen[wordOf(c.lamp.x)] & bitOf(c.lamp.x)) != 0u) sum.whole += light;
        }
        c = Choices(c.lamp.yzwx, c.chance.yzwx, c.within.yzwx);
    }
    // In a channel that only unseen lamps have, nothing else says that the pixel counts.
    return ShadowSample(ratioOf(sum.shadowed, s.all), mix(ratioOf(sum.whole, expected), sign(s.all), equal(expected, vec3(0.0))), sum.noise);
}

void main() {
    uint word = gl_LocalInvocationIndex;
    if (word < SEEN_WORDS) wasSeen[word] = recall(word), isSeen[word] = 0u;
    barrier();
    ivec2 block = ivec2(word & 3u, word >> 2 & 3u), digit = ivec2(word >> 4 ^ word >> 5, word >> 4) & 1;
    ivec2 pixel = tileOfGroup() * TILE_SIZE + 4 * block + 2 * digit + ivec2(gl_WorkGroupID.xy & 1u);
    ShadowSample s = ShadowSample(vec3(0.0), vec3(0.0), 0.0);
    bool samples = takesSample(pixel, ofFrontLayer() ? ivec2(0) : turnOfSharers());
    if (samples && findReceiver(pixel)) s = sampleLamps(pixel);
    if (samples) storeSample(pixel, s);
    barrier();
    if (word < SEEN_WORDS) seen[firstWordOf(ivec2(gl_WorkGroupID.xy), frame.sceneSize) + word] = isSeen[word];
}
