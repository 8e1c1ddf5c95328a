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
    uint scattering; // The model that it would have without its coat.
    vec3 scatter;    // That model's colour.
    bool hair, backlit;
    uint appearance; // Its flags.
    uint bakedShadows; // A byte for each channel.

    // addBRDFs sets these.
    BRDF base, coat;
    float underCoat; // The share of light that the coat lets through.
};

// A caller that shades hair apart from the rest passes a constant, and then neither holds registers for the other.
Shading beginShading(Surface s, bool hair, vec3 p, vec3 v) {
    vec3 n = !hair && s.model == MODEL_CLEAR_COAT ? normalUnderCoat(s) : s.normal;
    return Shading(s, p, v, n, scatteringOf(s), scatterOf(s).rgb, hair, !hair && isBacklit(s), DEFAULT_APPEARANCE, packUnorm4x8(s.shadows), noBRDF(), noBRDF(), 1.0);
}

// They take many registers, so this comes as late as it can.
void addBRDFs(inout Shading at) {
    if (!at.hair) at.base = makeBRDF(dfg, at.s, at.n, at.v);
    if (!at.hair && at.s.model == MODEL_CLEAR_COAT) {
        at.coat = makeCoat(dfg, at.s, at.v);
        at.underCoat = 1.0 - at.s.custom.r * at.coat.specular.r;
    }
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
    if (at.scattering == MODEL_SUBSURFACE) {
        // The channels that scatter wrap around the terminator, and bleed into a shadow's edge.
        vec3 wrap = 0.4 * at.scatter;
        diffuse = max(NoL + wrap, 0.0) / ((1.0 + wrap) * (1.0 + wrap)) * pow(vec3(lit), 1.0 - wrap);
    } else if (at.scattering == MODEL_FOLIAGE) {
        // Most of what comes through a leaf is diffuse, and some keeps its direction.
        diffuse += at.scatter * max(-NoL, 0.0) * lit * (0.75 + 1.25 * pow(saturate(-dot(l, at.v)), 8.0));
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
    float facing = dot(n, l), lift = at.scattering == MODEL_SUBSURFACE ? 2.0 * float(facing > -0.4) : float(max(facing, dot(at.n, l)) > 0.0);
    return at.hair ? 4.0 * l : at.backlit ? (facing < 0.0 ? -n : n) : lift * n;
}

// The most of a light that its baked shadow lets through. Beside a shadow map, which is sharper,
// the lightmap gives up the outer half of its blur, and the probes have no say.
float bakedShadow(Shading at, Light light) {
    if (!BAKED_SCENE || light.channel == 0u || light.caster != 0u && enabled(FEATURE_TRACED_SHADOWS)) return 1.0;
    float lit = shadowIn(unpackUnorm4x8(at.bakedShadows), light.channel);
    return light.faces == 0u ? lit : (at.s.mask & BAKED) != 0u ? min(2.0 * lit, 1.0) : 1.0;
}

// An unshadowed mesh gets a light as if it cast no shadows.
bool receivesShadows(Shading at) { return (at.appearance & APPEARANCE_UNSHADOWED) == 0u; }

// The share of a sun that its maps and its baked shadow let through, or 0 unless it takes part in this round.
float litBySun(Shading at, Light sun, float sunLit, float noise, TracedShadows traced, bool takesPart) {
    vec3 lift = shadowLift(at, -sun.direction);
    bool shadowed = receivesShadows(at), reaches = lift != vec3(0.0) && shinesOn(sun.ignoredLayers, at.appearance) && takesPart;
    float lit = !reaches ? 0.0 : shadowed ? bakedShadow(at, sun) : 1.0;
    if (lit > 0.0 && shadowed && sun.faces != 0u && !traced.replaceMaps) lit = min(min(lit, sunLit), sunShadow(sun, at.p, lift, noise));
    return lit;
}

bool mayReach(Shading at, uint lamp) {
    vec3 toLight = lights[lamp].position - at.p;
    bool behind = at.s.model == MODEL_DEFAULT && !at.backlit && dot(toLight, at.n) <= -lights[lamp].extent;
    return dot(toLight, toLight) < square(lights[lamp].range) && !behind && shinesOn(lights[lamp].ignoredLayers, at.appearance);
}

float litByLamp(Shading at, Light lamp, TracedShadows traced, bool takesPart) {
    vec3 toLight = lamp.position - at.p, l = direction(toLight), lift = shadowLift(at, l);
    bool shadowed = receivesShadows(at);
    float lit = float((lift != vec3(0.0) || lamp.extent > 0.0) && takesPart);
    if (BAKED_SCENE && shadowed && dot(toLight, toLight) < square(lamp.channelRange)) lit *= bakedShadow(at, lamp);
    if (lit > 0.0 && shadowed && lamp.faces != 0u && !traced.replaceMaps && falloff(lamp, at.p, l) > 0.0) lit = min(lit, localShadow(lamp, at.p, lift, l));
    return lit;
}

// What a light is multiplied by, if rays leave some share of it.
vec3 exposedShare(Shading at, vec3 share) { return preExposure() * (receivesShadows(at) ? share : vec3(1.0)); }

// The bits of a tile's word of lamps that are before the end.
uint lampsIn(ivec2 tile, uint word, uint end) { return tileLights[tileIndex(tile) * lightWords() + word] & ~0u >> 32u - min(end - frame.suns - 32u * word, 32u); }

uint takeLamp(inout uint bits, uint word) {
    uint lamp = frame.suns + 32u * word + findLSB(bits);
    bits &= bits - 1u;
    return lamp;
}

// The two rounds are written out, since glslc would inline both into each before it dropped one.
vec3 withLights(vec3 sum, Shading at, ivec2 tile, uint end, float sunLit, float noise, TracedShadows traced) {
    for (uint i = 0u; i < frame.suns; i++) {
        float lit = litBySun(at, lights[i], sunLit, noise, traced, !isWide(lights[i]) || scatters(at));
        if (lit > 0.0) addSun(sum, at, lights[i], exposedShare(at, shareOfSun(traced, lights[i])), lit);
    }
    for (uint word = 0u; 32u * word < end - frame.suns; word++) {
        uint bits = lampsIn(tile, word, end);
        while (bits != 0u) {
            uint i = takeLamp(bits, word);
            float lit = mayReach(at, i) ? litByLamp(at, lights[i], traced, !isWide(at, lights[i]) || scatters(at)) : 0.0;
            if (lit > 0.0) addLamp(sum, at, lights[i], exposedShare(at, shareOfLamp(traced, lights[i])), lit);
        }
    }
    return sum;
}

vec3 withOutlines(vec3 sum, Shading at, ivec2 tile, uint end, float sunLit, float noise, TracedShadows traced) {
    for (uint i = 0u; i < frame.suns; i++) {
        float lit = litBySun(at, lights[i], sunLit, noise, traced, isWide(lights[i]));
        if (lit > 0.0) addSunOutline(sum, at, lights[i], exposedShare(at, shareOfSun(traced, lights[i])), lit);
    }
    for (uint word = 0u; 32u * word < end - frame.suns; word++) {
        uint bits = lampsIn(tile, word, end);
        while (bits != 0u) {
            uint i = takeLamp(bits, word);
            float lit = mayReach(at, i) ? litByLamp(at, lights[i], traced, isWide(at, lights[i])) : 0.0;
            if (lit > 0.0) addLampOutline(sum, at, lights[i], exposedShare(at, shareOfLamp(traced, lights[i])), lit);
        }
    }
    return sum;
}

// Adds to some pre-exposed radiance that from the lights before the given end. sunLit is what the screen-space shadows leave of the sun.
// If a compiler can tell that the whole work group has one tile, it keeps the lights out of each thread's registers.
vec3 withDirectLight(vec3 sum, Shading at, ivec2 tile, ivec2 pixel, uint end, float sunLit, TracedShadows traced) {
    float noise = gradientNoise(vec2(pixel), frame.sequence);
    sum = withLights(sum, at, tile, end, sunLit, noise, traced);
    return SHAPED_LIGHTS && !at.hair ? withOutlines(sum, at, tile, end, sunLit, noise, traced) : sum;
}

#include "ambient.glsl"
