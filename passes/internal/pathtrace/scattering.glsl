// Chooses where a path goes from a surface. shading.glsl says how much light goes that way.

float lobeDensity(BRDF b, vec3 n, vec3 v, vec3 l) {
    vec3 h = direction(v + l), NxH = cross(n, h);
    if (isStretched(b)) {
        mat3 basis = basisOf(b, n);
        return dot(n, h) > 0.0 ? 0.5 * microfacetDensity(alphasOf(b), h * basis) / (b.NoV + smithLength(alphasOf(b), v * basis)) : 0.0;
    }
    float a2 = b.alpha * b.alpha, d = a2 / (PI * square(dot(NxH, NxH) + a2 * square(dot(n, h))));
    return dot(n, h) > 0.0 ? 0.5 * d / (b.NoV + sqrt(a2 + (1.0 - a2) * b.NoV * b.NoV)) : 0.0;
}

// How likely a path is to take the diffuse lobe or the sheen, that of the far side, the specular one, and the coat's.
vec4 lobeShares(Shading at) {
    vec4 shares = vec4(largest(matteAlbedo(at.base)), largest(at.base.transmitted), largest(at.base.specular), 0.0) * at.underCoat;
    if (at.scattering == MODEL_FOLIAGE) shares.y += largest(at.base.diffuse * at.scatter);
    if (at.s.model == MODEL_CLEAR_COAT) shares.w = at.s.custom.r * at.coat.specular.r;
    return shares;
}

// For each steradian, over all the lobes.
float scatterDensity(Shading at, vec4 shares, vec3 l) {
    float NoL = dot(at.n, l), density = (NoL > 0.0 ? shares.x : -shares.y) * NoL / PI + shares.z * lobeDensity(at.base, at.n, at.v, l);
    return shares.w > 0.0 ? density + shares.w * lobeDensity(at.coat, at.s.normal, at.v, l) : density;
}

float meanAlpha(BRDF b) { return isStretched(b) ? sqrt(b.alpha * b.alphaAlong) : b.alpha; }

// Choice is under the sum of the shares. Alpha is that of the lobe, or 1 for a diffuse one.
vec3 sampleScatter(Shading at, vec4 shares, float choice, vec2 u, out float alpha) {
    alpha = 1.0;
    if (choice < shares.x + shares.y) return onHemisphere(at.n, u) * (choice < shares.x ? 1.0 : -1.0);
    bool coat = shares.w > 0.0 && choice >= shares.x + shares.y + shares.z;
    BRDF b = coat ? at.coat : at.base;
    alpha = meanAlpha(b);
    return reflect(-at.v, sampleMicrofacet(basisOf(b, coat ? at.s.normal : at.n), at.v, alphasOf(b), u));
}

// Glass may be smoother than a lobe that is lit.
vec3 glassMicrofacet(Shading at, float share, vec2 u) {
    return sampleMicrofacet(basisOf(at.base, at.n), at.v, stretchedAlphas(at.s.roughness, at.s.lobes.anisotropy) * share + 1e-6, u);
}

// Where light goes through glass. A pane bends nothing, but its roughness spreads the light.
vec3 sampleTransmission(Shading at, bool solid, float ior, vec2 u) {
    vec3 h = at.s.roughness + at.s.lobes.anisotropy > 0.0 ? glassMicrofacet(at, solid ? 1.0 : saturate(2.0 * ior - 2.0), u) : at.n;
    return solid ? refract(-at.v, h, 1.0 / ior) : reflect(reflect(-at.v, h), at.n);
}

// The same from inside a solid, whose surface may reflect it back.
vec3 sampleExit(Shading at, float ior, vec2 u, float choice) {
    vec3 h = glassMicrofacet(at, 1.0, u), outward = refract(-at.v, h, ior);
    return outward == vec3(0.0) || choice < exitReflectance(ior, dot(at.v, h), -dot(outward, h)) ? reflect(-at.v, h) : outward;
}
