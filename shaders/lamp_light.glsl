// What a surface reflects of a lamp. It follows reflectLight in shading.glsl.
//
// A lamp with a size is met twice: for the wide lobes, with the points of light, and then by its outline. That
// takes many registers, and by then the wide lobes have given theirs up.
#include "area_light.glsl"

// What hair reflects of a lamp with a size, or what skin, leaves and sheen add to a matte surface, for each
// cd/m². Those lobes are wide, so a Fibonacci lattice of directions is enough.
vec3 scatteredOver(Shading at, Light lamp, float lit) {
    const float POINTS = 13.0, STRIDE = 8.0;
    scaleSpecular(at.base, 0.0), scaleSpecular(at.coat, 0.0);
    vec3 sum = vec3(0.0);
    for (float i = 0.0; i < POINTS; i++) {
        Aim aim = aimAt(lamp, lamp.position - at.p, fract((vec2(i, i * STRIDE) + 0.5) / POINTS));
        vec3 matte = at.hair ? vec3(0.0) : at.base.diffuse / PI * max(dot(at.n, aim.l), 0.0) * lit * at.underCoat;
        sum += (reflectLight(at, aim.l, lit) - matte) * aim.steradians;
    }
    return sum / POINTS;
}

// The radiance toward the eye for each cd/m² of a lamp with a size, off the matte base and the specular lobes.
vec3 reflectOutline(Shading at, Light lamp, float lit) {
    vec3 sum = vec3(0.0);
    for (int layer = 0; layer < (at.s.model == MODEL_CLEAR_COAT ? 2 : 1); layer++) {
        BRDF b = at.base;
        if (layer == 1) b.diffuse = vec3(0.0), b.f0 = at.coat.f0, b.f90 = at.coat.f90, b.alpha = b.alphaAlong = at.coat.alpha, b.NoV = at.coat.NoV, b.film.strength = 0.0;
        Outline o = outlineOf(lamp, at.p, basisOf(b, layer == 0 ? at.n : at.s.normal), at.v);
        sum += (lobeOver(o, b) + b.diffuse / PI * o.sum.z) * (layer == 0 ? at.underCoat : at.s.custom.r);
    }
    return sum * lit;
}

vec3 reflectArea(Shading at, Light lamp, float lit, bool byOutline) { return byOutline ? reflectOutline(at, lamp, lit) : scatteredOver(at, lamp, lit); }

// Whether a light has anything to add in one of the two rounds.
bool takesPart(Shading at, bool wide, bool byOutline) {
    bool scatters = at.hair || scatteringOf(at.s) == MODEL_SUBSURFACE || isBacklit(at.s) || LOBES && at.s.lobes.sheen.rgb != vec3(0.0);
    return byOutline ? wide : !wide || scatters;
}

// The radius under which a lamp is a point to all of a surface's lobes. They narrow at a grazing view.
float finestAngle(Shading at) {
    return at.hair ? 0.01 : max(0.03 * min(at.base.alpha * at.base.NoV, at.s.model == MODEL_CLEAR_COAT ? at.coat.alpha * at.coat.NoV : 1.0), POINT_ANGLE);
}

bool isWide(Shading at, Light lamp) { return SHAPED_LIGHTS && spans(lamp, at.p, finestAngle(at)); }
bool isWide(Light sun) { return SHAPED_LIGHTS && sun.shape != SHAPE_POINT; }

// The radiance toward the eye, if the share lit of the lamp's light arrives.
vec3 reflectLamp(Shading at, Light lamp, float lit, bool byOutline) {
    bool wide = byOutline || isWide(at, lamp);
    vec3 l = vec3(0.0), light = wide ? lampRadiance(lamp, at.p) : lampLux(lamp, at.p, l);
    if (light != vec3(0.0)) light *= wide ? reflectArea(at, shrunkFor(lamp, at.p), lit, byOutline) : reflectLight(at, l, lit);
    return light;
}

// The same for a sun. A wide one is a sphere that keeps its distance.
vec3 reflectSun(Shading at, Light sun, float lit, bool byOutline) {
    bool wide = byOutline || isWide(sun);
    at.p = vec3(0.0), sun.position = -sun.direction, sun.breadth = sin(sun.extent);
    return sun.color * (wide ? reflectArea(at, sun, lit, byOutline) / projectedArea(sun) : reflectLight(at, -sun.direction, lit));
}
