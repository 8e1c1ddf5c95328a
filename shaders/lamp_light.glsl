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

// Adds to some radiance what the matte base and the specular lobes reflect of a lamp with a size.
void addOutline(inout vec3 sum, Shading at, Light lamp, vec3 radiance) {
    for (int layer = 0; layer < (at.s.model == MODEL_CLEAR_COAT ? 2 : 1); layer++) {
        BRDF shape = at.base;
        if (layer == 1) shape.alpha = shape.alphaAlong = at.coat.alpha, shape.NoV = at.coat.NoV;
        Outline o = outlineOf(lamp, at.p, basisOf(shape, layer == 0 ? at.n : at.s.normal), at.v);
        if (layer == 0) sum += radiance * at.base.diffuse * (o.sum.z / PI * at.underCoat);
        vec4 moments = layer == 1 || hasHighlight(at.base) ? momentsOver(o, shape) : vec4(0.0);
        sum += radiance * (layer == 0 ? reflectedShare(at.base, moments) * at.underCoat : reflectedShare(at.coat, moments) * at.s.custom.r);
    }
}

// Whether a surface has lobes that a lamp's outline does not serve.
bool scatters(Shading at) { return at.hair || at.scattering == MODEL_SUBSURFACE || at.backlit || LOBES && at.base.sheen.color != vec3(0.0); }

// The radius under which a lamp is a point to all of a surface's lobes. They narrow at a grazing view.
float finestAngle(Shading at) {
    return at.hair ? 0.01 : max(0.03 * min(at.base.alpha * at.base.NoV, at.s.model == MODEL_CLEAR_COAT ? at.coat.alpha * at.coat.NoV : 1.0), POINT_ANGLE);
}

bool isWide(Shading at, Light lamp) { return SHAPED_LIGHTS && spans(lamp, at.p, finestAngle(at)); }
bool isWide(Light sun) { return SHAPED_LIGHTS && sun.shape != SHAPE_POINT; }

// A sun with a size is a sphere that keeps its distance from a surface at the origin.
Light asSphere(Light sun) {
    sun.position = -sun.direction, sun.breadth = sin(sun.extent);
    return sun;
}

// Adds a lamp's radiance toward the eye, times a colour, if its shadow map lets the share lit through. It leaves out the outline's part.
void addLamp(inout vec3 sum, Shading at, Light lamp, vec3 color, float lit) {
    bool wide = isWide(at, lamp);
    vec3 l = vec3(0.0), light = color * (wide ? lampRadiance(lamp, at.p) : lampLux(lamp, at.p, l));
    if (light != vec3(0.0)) sum += light * (wide ? scatteredOver(at, shrunkFor(lamp, at.p), lit) : reflectLight(at, l, lit));
}

void addSun(inout vec3 sum, Shading at, Light sun, vec3 color, float lit) {
    at.p = vec3(0.0), sun = asSphere(sun);
    sum += color * sun.color * (isWide(sun) ? scatteredOver(at, sun, lit) / projectedArea(sun) : reflectLight(at, -sun.direction, lit));
}

// These two add that part.
void addLampOutline(inout vec3 sum, Shading at, Light lamp, vec3 color, float lit) {
    vec3 light = color * lampRadiance(lamp, at.p);
    if (light != vec3(0.0)) addOutline(sum, at, shrunkFor(lamp, at.p), light * lit);
}

void addSunOutline(inout vec3 sum, Shading at, Light sun, vec3 color, float lit) {
    at.p = vec3(0.0), sun = asSphere(sun);
    addOutline(sum, at, sun, color * sun.color * (lit / projectedArea(sun)));
}
