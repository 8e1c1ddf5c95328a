// What a surface reflects of a lamp. It follows reflectLight in shading.glsl.
#include "area_light.glsl"

// What hair reflects of a lamp with a size, or what skin, leaves and sheen add to a matte surface, for each
// cd/m². Those lobes are wide, so a Fibonacci lattice of directions is enough.
vec3 scatteredOver(Shading at, Light lamp, float lit) {
    const float POINTS = 13.0, STRIDE = 8.0;
    scaleSpecular(at.base, 0.0), scaleSpecular(at.coat, 0.0);
    vec3 sum = vec3(0.0);
    for (float i = 0.0; i < POINTS; i++) {
        Aim aim = aimAt(lamp, lamp.position - at.p, fract((vec2(i, i * STRIDE) + 0.5) / POINTS));
        vec3 matte = at.s.model == MODEL_HAIR ? vec3(0.0) : at.base.diffuse / PI * max(dot(at.n, aim.l), 0.0) * lit * at.underCoat;
        sum += (reflectLight(at, aim.l, lit) - matte) * aim.steradians;
    }
    return sum / POINTS;
}

// The radiance toward the eye for each cd/m² of a lamp with a size.
vec3 reflectArea(Shading at, Light lamp, float lit) {
    uint model = at.s.model;
    bool scatters = model == MODEL_HAIR || scatteringOf(at.s) == MODEL_SUBSURFACE || isBacklit(at.s) || LOBES && at.s.lobes.sheen.rgb != vec3(0.0);
    vec3 sum = scatters ? scatteredOver(at, lamp, lit) : vec3(0.0);
    for (int layer = 0; layer < (model == MODEL_HAIR ? 0 : model == MODEL_CLEAR_COAT ? 2 : 1); layer++) {
        BRDF b = layer == 0 ? at.base : at.coat;
        Outline o = outlineOf(lamp, at.p, basisOf(b, layer == 0 ? at.n : at.s.normal), at.v);
        sum += (b.diffuse / PI * o.sum.z + lobeOver(o, b)) * lit * (layer == 0 ? at.underCoat : at.s.custom.r);
    }
    return max(sum, 0.0);
}

// The radius under which a lamp is a point to all of a surface's lobes. They narrow at a grazing view.
float finestAngle(Shading at) {
    if (at.s.model == MODEL_HAIR) return 0.01;
    return max(0.03 * min(at.base.alpha * at.base.NoV, at.s.model == MODEL_CLEAR_COAT ? at.coat.alpha * at.coat.NoV : 1.0), POINT_ANGLE);
}

// The radiance toward the eye, if the share lit of the lamp's light arrives.
vec3 reflectLamp(Shading at, Light lamp, float lit) {
    if (SHAPED_LIGHTS && spans(lamp, at.p, finestAngle(at))) {
        vec3 radiance = lampRadiance(lamp, at.p);
        return radiance == vec3(0.0) ? radiance : radiance * reflectArea(at, shrunkFor(lamp, at.p), lit);
    }
    vec3 l, lux = lampLux(lamp, at.p, l);
    return lux == vec3(0.0) ? lux : lux * reflectLight(at, l, lit);
}

// The same for a sun. A wide one is a sphere that keeps its distance.
vec3 reflectSun(Shading at, Light sun, float lit) {
    if (!SHAPED_LIGHTS || sun.shape == SHAPE_POINT) return sun.color * reflectLight(at, -sun.direction, lit);
    at.p = vec3(0.0), sun.position = -sun.direction, sun.breadth = sin(sun.extent);
    return sun.color / projectedArea(sun) * reflectArea(at, sun, lit);
}
