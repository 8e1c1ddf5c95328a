// What a surface reflects of its surroundings. It follows shading.glsl. The light is gathered before addBRDFs, and reflected after.

// All that stands in for a point's surroundings.
struct Around {
    Surroundings live;
    ProbeLight baked; // All black where the lightmap has given the light already.
    float fitted;     // The luminance that was baked for the side that is seen.
};

// Reads the baked probes, which may have the point's baked shadows too.
Around bakedAround(inout Shading at) {
    Around around = Around(openSurroundings(at.p), ProbeLight(vec3(0.0), vec3(0.0), vec4(1.0), 1.0), at.s.irradiance / (PI * preExposure()));
    bool inLightmap = (at.s.mask & BAKED) != 0u; // That lacks only the light behind.
    if (BAKED_SCENE && (!inLightmap || hasLobes(at.s) && at.backlit)) {
        vec3 n = inLightmap ? -at.n : at.n;
        ProbeLight found = readProbes(at.p, n, at.hair ? -at.v : -n);
        if (inLightmap) around.baked.behind = found.front;
        else around.baked = found, around.fitted = luminance(found.front), at.bakedShadows = packUnorm4x8(found.shadows);
    }
    return around;
}

// The mean radiance on a matte surface that faces n, of which the probes say fromProbes.
vec3 diffuseAround(Around around, vec3 n, vec3 fromProbes) {
    if (BAKED_SCENE && around.baked.share == 1.0) return fromProbes;
    return BAKED_SCENE ? mix(diffuseRadiance(around.live, n), fromProbes, around.baked.share) : diffuseRadiance(around.live, n);
}

// Takes what glossyRadiance gives.
vec3 glossyAround(Around around, vec3 n, vec3 reflected) {
    return BAKED_SCENE ? mix(reflected, fitReflection(reflected, around.fitted, luminance(diffuseRadiance(around.live, n))), around.baked.share) : reflected;
}

// The pre-exposed radiance that each of a surface's lobes sees.
struct Ambient {
    vec3 front, behind; // Where GI has gathered for the very pixel, the front has only what the probes say.
    vec3 base, top;     // The glossy lobes, which differ under a coat. For hair, the second and the first.
    float live;         // The share that the probes leave to GI.
};

// Top is what the outermost lobe sees. Hair does without it.
Ambient gatherAmbient(Shading at, Around around, vec3 top, bool hasGathered) {
    Ambient a = Ambient(around.baked.front, vec3(0.0), top, top, BAKED_SCENE ? 1.0 - around.baked.share : 1.0);
    if (!hasGathered) a.front = diffuseAround(around, at.n, around.baked.front);
    if (at.hair || at.backlit) a.behind = diffuseAround(around, at.hair ? -at.v : -at.n, around.baked.behind) * preExposure();
    a.front *= preExposure();
    if (at.hair) {
        Strand h = at.s.strand;
        a.top = glossyAround(around, at.n, glossyRadiance(around.live, normalize(hairLobeDirection(h, at.v, h.offset.x) + 0.5 * at.n), 0.5)) * preExposure();
        a.base = glossyAround(around, at.n, glossyRadiance(around.live, normalize(hairLobeDirection(h, at.v, h.offset.y) + 0.5 * at.n), 0.7)) * preExposure();
    } else if (at.s.model == MODEL_CLEAR_COAT) {
        a.base = glossyAround(around, at.n, glossyRadiance(around.live, baseGloss(at), at.v)) * preExposure();
    }
    return a;
}

// Hair's lobes are not normalised: summed over a whole sky, strong ones would reflect more
// than arrives. So each takes the surroundings as this share of a mirror, for each degree of its width.
const float HAIR_SHEEN = 0.012;
// The white lobe takes its true sum, up to what a real strand reflects.
const float LOBE_SUM = 0.35, STRAND_REFLECTANCE = 0.05;

vec3 ambientOnHair(Surface s, Ambient a) {
    Strand h = s.strand;
    vec3 share = HAIR_SHEEN * h.strength * vec3(h.width, TERTIARY_WIDTH);
    share.x = max(share.x, min(LOBE_SUM * h.strength.x * h.width.x, STRAND_REFLECTANCE));
    return a.top * share.x + s.baseColor * (a.front + a.base * share.y + a.behind * share.z);
}

vec3 ambientOnSurface(Shading at, Ambient a, vec4 gathered, vec2 screenAO) {
    Surface s = at.s;
    // A lightmap has given a leaf with no coat the light of its back already.
    bool inLightmap = hasLobes(s) && s.model == MODEL_FOLIAGE && (s.mask & BAKED) != 0u;
    if (at.scattering == MODEL_FOLIAGE && !inLightmap) a.front += at.scatter * a.behind;
    vec3 coat = s.model == MODEL_CLEAR_COAT ? s.custom.r * reflectAmbient(at.coat, vec3(0.0), a.top, s.ao, screenAO) : vec3(0.0);
    vec3 base = reflectAmbient(at.base, a.front, a.base, s.ao, screenAO);
    // The light in a solid has come through its surface once already, and bounces inside.
    if (LOBES && s.lobes.solid) a.behind *= saturate(at.base.transmitted / max(1.0 - matteAlbedo(at.base) - at.base.specular, 1e-3));
    if (gathered.a != 0.0) a.behind = BAKED_SCENE ? mix(a.behind, gathered.rgb, a.live) : gathered.rgb; // GI has gathered from both sides.
    if (hasLobes(s)) base += at.base.transmitted * a.behind * s.ao;
    return coat + at.underCoat * base;
}

// The pre-exposed radiance toward the eye. If its alpha is 1, gathered is what GI has found for this very pixel.
vec3 ambientLight(Shading at, Ambient a, vec4 gathered, vec2 screenAO) {
    if (gathered.a != 0.0) a.front = BAKED_SCENE ? mix(a.front, gathered.rgb, a.live) : gathered.rgb;
    return at.hair ? ambientOnHair(at.s, a) * min(at.s.ao, screenAO.x) : ambientOnSurface(at, a, gathered, screenAO);
}
