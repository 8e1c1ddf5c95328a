// The lamps that end the list are bare points with no shadows. A pixel may have hundreds, so a default surface
// sums them in a loop with few instructions and one branch. It follows shading.glsl, and agrees with its directLight.

// It finds the half vector's cosines without the vector, which is not precise enough at the peak of a narrow lobe.
bool takesSimpleLamps(Shading at) { return at.base.alpha >= 0.02; }

// Returns pre-exposed radiance.
vec3 simpleLampLight(Shading at, ivec2 pixel) {
    float a2 = square(at.base.alpha), NoV = dot(at.n, at.v), masking = sqrt(mix(a2, 1.0, square(at.base.NoV)));
    vec3 diffuse = vec3(0.0), glossy = vec3(0.0), grazing = vec3(0.0);
    uint firstWord = tileIndex(pixel / TILE_SIZE) * lightWords(), first = frame.firstSimple - frame.suns, kept = ~0u << first % 32u;
    for (uint word = first / 32u; word < lightWords(); word++, kept = ~0u) {
        for (uint bits = tileLights[firstWord + word] & kept; bits != 0u; bits &= bits - 1u) {
            uint i = frame.suns + 32u * word + findLSB(bits);
            vec3 toLight = lights[i].position - at.p, color = lights[i].color;
            float distance2 = max(dot(toLight, toLight), 1e-8), NoL = dot(toLight, at.n), window = 1.0 - square(distance2 * lights[i].inverseRange2);
            if (min(NoL, window) <= 0.0) continue;

            float nearness = inversesqrt(distance2), length2 = max(2.0 + 2.0 * dot(toLight, at.v) * nearness, 1e-6), toHalf = inversesqrt(length2);
            NoL *= nearness;
            float NoH = saturate((NoL + NoV) * toHalf), VoH = 0.5 * length2 * toHalf, lux = window * square(nearness) * NoL;
            float lobe = lux / (square(1.0 + (a2 - 1.0) * NoH * NoH) * (NoL * masking + at.base.NoV * sqrt(a2 + (1.0 - a2) * NoL * NoL)));
            diffuse += color * lux, glossy += color * lobe, grazing += color * (lobe * schlickWeight(VoH));
        }
    }
    return (at.base.diffuse * diffuse + 0.5 * a2 * (at.base.f0 * (glossy - grazing) + at.base.f90 * grazing)) * (preExposure() / PI);
}
