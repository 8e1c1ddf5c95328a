// The fibres of Conty and Kulla 2017, "Production Friendly Microfacet Sheen BRDF".
#ifndef SHEEN_GLSL
#define SHEEN_GLSL
#include "math.glsl"

const float LEAST_SHEEN_ROUGHNESS = 0.1; // As in package ibl.

struct Sheen {
    vec3 color;
    vec3 albedo; // The share of light that it reflects toward the eye.
    float alpha, lambdaV;
};

float sheenLambda(float cosine, float alpha) {
    float smoothness = square(1.0 - alpha);
    vec3 k = mix(vec3(21.5473, 3.82987, 0.19823), vec3(25.3245, 3.32435, 0.16801), smoothness);
    vec2 line = mix(vec2(-1.9776, -4.32054), vec2(-1.27393, -4.85967), smoothness), x = vec2(max(min(cosine, 1.0 - cosine), 1e-20), 0.5);
    vec2 fit = k.x / (1.0 + k.y * pow(x, k.zz)) + line.x * x + line.y;
    return exp(cosine < 0.5 ? fit.x : 2.0 * fit.y - fit.x);
}

// The second level of dfg has the albedo. The fit takes that past 1 at a grazing view, and there the lobe is scaled down.
Sheen makeSheen(sampler2D dfg, vec3 color, float roughness, float NoV) {
    roughness = clamp(roughness, LEAST_SHEEN_ROUGHNESS, 1.0);
    vec2 place = sqrt(vec2(NoV, (roughness - LEAST_SHEEN_ROUGHNESS) / (1.0 - LEAST_SHEEN_ROUGHNESS)));
    float albedo = textureLod(dfg, (0.5 + 31.0 * place) / 32.0, 1.0).r, alpha = square(roughness);
    return Sheen(color / max(albedo, 1.0), color * min(albedo, 1.0), alpha, sheenLambda(NoV, alpha));
}

// The radiance toward v for each lux from l.
vec3 sheenLobe(Sheen s, float NoV, vec3 n, vec3 v, vec3 l) {
    float NoL = min(dot(n, l), 1.0);
    if (NoL <= 0.0 || s.color == vec3(0.0)) return vec3(0.0);
    float fibres = (2.0 + 1.0 / s.alpha) * pow(max(1.0 - square(dot(n, direction(v + l))), 1e-20), 0.5 / s.alpha) / (2.0 * PI);
    return s.color * (fibres / (4.0 * NoV * (1.0 + s.lambdaV + sheenLambda(NoL, s.alpha))));
}

#endif
