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
};

Shading beginShading(Surface s, vec3 p, vec3 v) {
    Shading at;
    at.s = s, at.p = p, at.v = v, at.underCoat = 1.0, at.around = openSurroundings(p), at.gathered = vec4(0.0), at.appearance = DEFAULT_APPEARANCE;
    at.n = s.model == MODEL_CLEAR_COAT ? normalUnderCoat(s) : s.normal;
    at.baked = ProbeLight(vec3(0.0), vec3(0.0), s.shadows, 1.0);
    if (BAKED_SCENE && (s.mask & BAKED) == 0u) at.baked = readProbes(p, at.n, s.model == MODEL_HAIR ? -v : -at.n);
    if (s.model == MODEL_HAIR) return at;
    at.base = makeBRDF(dfg, s, at.n, v);
    if (BAKED_SCENE && hasLobes(s) && (s.mask & BAKED) != 0u && isBacklit(s)) at.baked.behind = readProbes(p, -at.n, -at.n).behind;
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

// The radiance toward the eye for each lux from l, of which the share lit arrives.
vec3 reflectLight(Shading at, vec3 l, float lit) {
    Surface s = at.s;
    if (s.model == MODEL_HAIR) return reflectOffHair(s.strand, s.baseColor, at.v, l) * lit;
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

#include "lamp_light.glsl"

// The direction in which a point is lifted before its shadow is looked up, or zero if the light cannot reach it.
vec3 shadowLift(Shading at, vec3 l) {
    vec3 n = at.s.normal;
    if (isBacklit(at.s)) return dot(n, l) < 0.0 ? -n : n;
    switch (scatteringOf(at.s)) {
    case MODEL_HAIR: return 4.0 * l;
    case MODEL_SUBSURFACE: return dot(n, l) > -0.4 ? 2.0 * n : vec3(0.0);
    default: return max(dot(n, l), dot(at.n, l)) > 0.0 ? n : vec3(0.0);
    }
}

// The most of a light that its baked shadow lets through. Beside a shadow map, which is sharper,
// the lightmap gives up the outer half of its blur, and the probes have no say.
float bakedShadow(Shading at, Light light) {
    if (!BAKED_SCENE || light.channel == 0u || light.caster != 0u && enabled(FEATURE_TRACED_SHADOWS)) return 1.0;
    float lit = shadowIn(at.baked.shadows, light.channel);
    return light.faces == 0u ? lit : (at.s.mask & BAKED) != 0u ? min(2.0 * lit, 1.0) : 1.0;
}

// An unshadowed mesh gets a light as if it cast no shadows.
Light asReceived(Shading at, Light light) {
    if ((at.appearance & APPEARANCE_UNSHADOWED) != 0u) light.faces = light.caster = light.channel = 0u;
    return light;
}

// The pre-exposed radiance from the lights before the given end. sunLit is what the screen-space shadows leave of the sun.
vec3 directLight(Shading at, ivec2 pixel, uint end, float sunLit, TracedShadows traced) {
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < frame.suns; i++) {
        Light sun = asReceived(at, lights[i]);
        vec3 lift = shadowLift(at, -sun.direction);
        if (lift == vec3(0.0) || !shinesOn(sun.ignoredLayers, at.appearance)) continue;
        float lit = bakedShadow(at, sun);
        if (lit > 0.0 && sun.faces != 0u && !traced.replaceMaps) lit = min(min(lit, sunLit), sunShadow(sun, at.p, lift, gradientNoise(vec2(pixel), frame.sequence)));
        if (lit > 0.0) sum += shareOfSun(traced, sun) * reflectSun(at, sun, lit);
    }
    uint firstWord = tileIndex(pixel / TILE_SIZE) * lightWords();
    for (uint word = 0u; 32u * word < end - frame.suns; word++) {
        for (uint bits = tileLights[firstWord + word]; bits != 0u; bits &= bits - 1u) {
            uint i = frame.suns + 32u * word + findLSB(bits);
            if (i >= end) break;
            vec3 toLight = lights[i].position - at.p;
            if (dot(toLight, toLight) >= square(lights[i].range) || at.s.model == MODEL_DEFAULT && !isBacklit(at.s) && dot(toLight, at.n) <= -lights[i].extent) continue;
            if (!shinesOn(lights[i].ignoredLayers, at.appearance)) continue;
            Light light = asReceived(at, lights[i]);
            vec3 l = direction(toLight), lift = shadowLift(at, l);
            float lit = lift != vec3(0.0) || light.extent > 0.0 ? 1.0 : 0.0;
            if (BAKED_SCENE && dot(toLight, toLight) < square(light.channelRange)) lit *= bakedShadow(at, light);
            if (lit > 0.0 && light.faces != 0u && !traced.replaceMaps && falloff(light, at.p, l) > 0.0) lit = min(lit, localShadow(light, at.p, lift, l));
            if (lit > 0.0) sum += shareOfLamp(traced, light) * reflectLamp(at, light, lit);
        }
    }
    return sum * preExposure();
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
