// Lights a surface by its shading model, for the G-buffer and for translucency alike.
#include "baked.glsl"
#include "environment.glsl"
#include "exposure.glsl"
#include "hair.glsl"
#include "lights.glsl"
#include "lobed_brdf.glsl"
#include "tiles.glsl"

layout(binding = 29) readonly buffer TileLights { uint tileLights[]; };

// A surface, ready for lights.
struct Shading {
    Surface s;
    vec3 p, v;
    vec3 n; // The base's normal, which under a coat is not the surface's.
    BRDF base, coat;
    float underCoat; // The share of light that the coat lets through.
    ProbeLight baked; // All black where the lightmap has given the light already.
    Surroundings around;
    vec4 gathered;    // If alpha is 1, what GI has found for this very pixel, in place of diffuseRadiance.
    uint appearance;  // Its flags.
    bool hair;
};

Shading beginShading(Surface s, vec3 p, vec3 v) {
    Shading at;
    at.base = at.coat = noBRDF();
    at.s = s, at.p = p, at.v = v, at.underCoat = 1.0, at.around = openSurroundings(p), at.gathered = vec4(0.0), at.appearance = DEFAULT_APPEARANCE;
    at.hair = s.model == MODEL_HAIR, at.n = s.model == MODEL_CLEAR_COAT ? normalUnderCoat(s) : s.normal;
    at.baked = ProbeLight(vec3(0.0), vec3(0.0), s.shadows, 1.0);
    bool inLightmap = (s.mask & BAKED) != 0u; // That lacks only the light behind.
    if (BAKED_SCENE && (!inLightmap || hasLobes(s) && isBacklit(s))) {
        ProbeLight found = readProbes(p, inLightmap ? -at.n : at.n, at.hair ? -v : -at.n);
        if (inLightmap) at.baked.behind = found.behind;
        else at.baked = found;
    }
    if (at.hair) return at;
    at.base = makeBRDF(dfg, s, at.n, v);
    if (s.model == MODEL_CLEAR_COAT) {
        at.coat = makeCoat(dfg, s, v);
        at.underCoat = 1.0 - s.custom.r * at.coat.specular.r;
    }
    return at;
}

Gloss baseGloss(Shading at) { return Gloss(at.n, at.s.lobes.tangent, at.s.roughness, at.s.lobes.anisotropy); }

// Gives glass its share of the diffuse lobes, and returns the share of light that goes through it.
vec3 takeTransmission(inout Shading at, float transmission) {
    at.base.diffuse *= 1.0 - transmission, at.base.transmitted *= 1.0 - transmission;
    return at.base.entering * transmission * at.underCoat;
}

vec3 reflectOffSurface(Shading at, vec3 l, float lit) {
    Surface s = at.s;
    float NoL = dot(at.n, l);
    vec3 diffuse = vec3(max(NoL, 0.0) * lit);
    if (scatteringOf(s) == MODEL_SUBSURFACE) {
        // The channels that scatter wrap around the terminator, and bleed into a shadow's edge.
        vec3 wrap = 0.4 * scatterOf(s).rgb;
        diffuse = max(NoL + wrap, 0.0) / ((1.0 + wrap) * (1.0 + wrap)) * pow(vec3(lit), 1.0 - wrap);
    } else if (scatteringOf(s) == MODEL_FOLIAGE) {
        // Most of what comes through a leaf is diffuse, and some keeps its direction.
        diffuse += scatterOf(s).rgb * max(-NoL, 0.0) * lit * (0.75 + 1.25 * pow(saturate(-dot(l, at.v)), 8.0));
    }
    vec3 radiance = (at.base.diffuse / PI * diffuse + specularLobe(at.base, at.n, at.v, l) * lit) * at.underCoat;
    if (hasLobes(s)) radiance += wideLobes(at.base, at.n, at.v, l) * (lit * at.underCoat);
    if (s.model == MODEL_CLEAR_COAT) radiance += specularLobe(at.coat, s.normal, at.v, l) * (s.custom.r * lit);
    return radiance;
}

// The radiance toward the eye for each lux from l, of which the share lit arrives.
vec3 reflectLight(Shading at, vec3 l, float lit) { return at.hair ? reflectOffHair(at.s.strand, at.s.baseColor, at.v, l) * lit : reflectOffSurface(at, l, lit); }

#include "lamp_light.glsl"

// The direction in which a point is lifted before its shadow is looked up, or zero if the light cannot reach it.
vec3 shadowLift(Shading at, vec3 l) {
    vec3 n = at.s.normal;
    float facing = dot(n, l), lift = scatteringOf(at.s) == MODEL_SUBSURFACE ? 2.0 * float(facing > -0.4) : float(max(facing, dot(at.n, l)) > 0.0);
    return at.hair ? 4.0 * l : isBacklit(at.s) ? (facing < 0.0 ? -n : n) : lift * n;
}

// The most of a light that its baked shadow lets through. Beside a shadow map, which is sharper,
// the lightmap gives up the outer half of its blur, and the probes have no say.
float bakedShadow(Shading at, Light light) {
    if (!BAKED_SCENE || light.channel == 0u || light.caster != 0u && enabled(FEATURE_TRACED_SHADOWS)) return 1.0;
    float lit = shadowIn(at.baked.shadows, light.channel);
    return light.faces == 0u ? lit : (at.s.mask & BAKED) != 0u ? min(2.0 * lit, 1.0) : 1.0;
}

// An unshadowed mesh gets a light as if it cast no shadows.
bool receivesShadows(Shading at) { return (at.appearance & APPEARANCE_UNSHADOWED) == 0u; }

vec3 fromSun(Shading at, Light sun, float sunLit, float noise, TracedShadows traced, bool byOutline) {
    vec3 lift = shadowLift(at, -sun.direction);
    bool shadowed = receivesShadows(at), reaches = lift != vec3(0.0) && shinesOn(sun.ignoredLayers, at.appearance) && takesPart(at, isWide(sun), byOutline);
    float lit = !reaches ? 0.0 : shadowed ? bakedShadow(at, sun) : 1.0;
    if (lit > 0.0 && shadowed && sun.faces != 0u && !traced.replaceMaps) lit = min(min(lit, sunLit), sunShadow(sun, at.p, lift, noise));
    return lit > 0.0 ? reflectSun(at, sun, lit, byOutline) * (shadowed ? shareOfSun(traced, sun) : vec3(1.0)) : vec3(0.0);
}

bool mayReach(Shading at, uint lamp) {
    vec3 toLight = lights[lamp].position - at.p;
    bool behind = at.s.model == MODEL_DEFAULT && !isBacklit(at.s) && dot(toLight, at.n) <= -lights[lamp].extent;
    return dot(toLight, toLight) < square(lights[lamp].range) && !behind && shinesOn(lights[lamp].ignoredLayers, at.appearance);
}

vec3 fromLamp(Shading at, Light lamp, TracedShadows traced, bool byOutline) {
    vec3 toLight = lamp.position - at.p, l = direction(toLight), lift = shadowLift(at, l);
    bool shadowed = receivesShadows(at);
    float lit = float((lift != vec3(0.0) || lamp.extent > 0.0) && takesPart(at, isWide(at, lamp), byOutline));
    if (BAKED_SCENE && shadowed && dot(toLight, toLight) < square(lamp.channelRange)) lit *= bakedShadow(at, lamp);
    if (lit > 0.0 && shadowed && lamp.faces != 0u && !traced.replaceMaps && falloff(lamp, at.p, l) > 0.0) lit = min(lit, localShadow(lamp, at.p, lift, l));
    return lit > 0.0 ? reflectLamp(at, lamp, lit, byOutline) * (shadowed ? shareOfLamp(traced, lamp) : vec3(1.0)) : vec3(0.0);
}

vec3 withLights(vec3 sum, Shading at, ivec2 tile, uint end, float sunLit, float noise, TracedShadows traced, bool byOutline) {
    for (uint i = 0u; i < frame.suns; i++) sum += fromSun(at, lights[i], sunLit, noise, traced, byOutline) * preExposure();
    uint firstWord = tileIndex(tile) * lightWords();
    for (uint word = 0u; 32u * word < end - frame.suns; word++) {
        for (uint bits = tileLights[firstWord + word]; bits != 0u; bits &= bits - 1u) {
            uint i = frame.suns + 32u * word + findLSB(bits);
            if (i >= end) break;
            if (mayReach(at, i)) sum += fromLamp(at, lights[i], traced, byOutline) * preExposure();
        }
    }
    return sum;
}

// Adds to some pre-exposed radiance that from the lights before the given end. sunLit is what the screen-space shadows leave of the sun.
// If a compiler can tell that the whole work group has one tile, it keeps the lights out of each thread's registers.
vec3 withDirectLight(vec3 sum, Shading at, ivec2 tile, ivec2 pixel, uint end, float sunLit, TracedShadows traced) {
    float noise = gradientNoise(vec2(pixel), frame.sequence);
    // With a loop of its own, hair shares its registers with the other models. The assignments tell the compiler which is which.
    if (at.hair) {
        at.hair = true, sum = withLights(sum, at, tile, end, sunLit, noise, traced, false);
    } else {
        at.hair = false, sum = withLights(sum, at, tile, end, sunLit, noise, traced, false);
        if (SHAPED_LIGHTS) sum = withLights(sum, at, tile, end, sunLit, noise, traced, true);
    }
    return sum;
}

// The mean radiance on a matte surface that faces n, of which the probes say fromProbes.
vec3 diffuseAround(Shading at, vec3 n, vec3 fromProbes) {
    if (BAKED_SCENE && at.baked.share == 1.0) return fromProbes;
    return BAKED_SCENE ? mix(diffuseRadiance(at.around, n), fromProbes, at.baked.share) : diffuseRadiance(at.around, n);
}

// The same on the side that is seen.
vec3 diffuseInFront(Shading at) {
    if (at.gathered.a == 0.0) return diffuseAround(at, at.n, at.baked.front);
    return BAKED_SCENE ? mix(at.gathered.rgb, at.baked.front, at.baked.share) : at.gathered.rgb;
}

// Takes what glossyRadiance gives.
vec3 glossyAround(Shading at, vec3 reflected) {
    if (!BAKED_SCENE) return reflected;
    float baked = (at.s.mask & BAKED) != 0u ? at.s.irradiance / (PI * preExposure()) : luminance(at.baked.front);
    return mix(reflected, fitReflection(reflected, baked, luminance(diffuseRadiance(at.around, at.n))), at.baked.share);
}

// Hair's lobes are not normalised: summed over a whole sky, strong ones would reflect more
// than arrives. So each takes the surroundings as this share of a mirror, for each degree of its width.
const float HAIR_SHEEN = 0.012;
// The white lobe takes its true sum, up to what a real strand reflects.
const float LOBE_SUM = 0.35, STRAND_REFLECTANCE = 0.05;

vec3 ambientOnHair(Shading at) {
    Strand h = at.s.strand;
    vec3 share = HAIR_SHEEN * h.strength * vec3(h.width, TERTIARY_WIDTH), n = at.n;
    share.x = max(share.x, min(LOBE_SUM * h.strength.x * h.width.x, STRAND_REFLECTANCE));
    vec3 primary = glossyAround(at, glossyRadiance(at.around, normalize(hairLobeDirection(h, at.v, h.offset.x) + 0.5 * n), 0.5));
    vec3 secondary = glossyAround(at, glossyRadiance(at.around, normalize(hairLobeDirection(h, at.v, h.offset.y) + 0.5 * n), 0.7));
    return primary * share.x + at.s.baseColor * (diffuseInFront(at) + secondary * share.y + diffuseAround(at, -at.v, at.baked.behind) * share.z);
}

// The pre-exposed radiance from the surroundings. reflected is what the top layer's lobe sees, also pre-exposed.
vec3 ambientLight(Shading at, vec3 reflected, vec2 screenAO) {
    Surface s = at.s;
    if (s.model == MODEL_HAIR) return ambientOnHair(at) * preExposure() * min(s.ao, screenAO.x);
    vec3 diffuse = diffuseInFront(at), coat = vec3(0.0);
    vec3 behind = isBacklit(s) ? diffuseAround(at, -at.n, at.baked.behind) : vec3(0.0);
    // A lightmap has given a leaf with no coat the light of its back already.
    bool inLightmap = hasLobes(s) && s.model == MODEL_FOLIAGE && (s.mask & BAKED) != 0u;
    if (scatteringOf(s) == MODEL_FOLIAGE && !inLightmap) diffuse += scatterOf(s).rgb * behind;
    if (s.model == MODEL_CLEAR_COAT) {
        coat = s.custom.r * reflectAmbient(at.coat, vec3(0.0), reflected, s.ao, screenAO);
        reflected = glossyAround(at, glossyRadiance(at.around, baseGloss(at), at.v)) * preExposure();
    }
    vec3 base = reflectAmbient(at.base, diffuse * preExposure(), reflected, s.ao, screenAO);
    // The light in a solid has come through its surface once already, and bounces inside.
    if (LOBES && s.lobes.solid) behind *= saturate(at.base.transmitted / max(1.0 - matteAlbedo(at.base) - at.base.specular, 1e-3));
    if (at.gathered.a != 0.0) behind = BAKED_SCENE ? mix(at.gathered.rgb, behind, at.baked.share) : at.gathered.rgb; // GI has gathered from both sides.
    if (hasLobes(s)) base += at.base.transmitted * behind * (s.ao * preExposure());
    return coat + at.underCoat * base;
}
