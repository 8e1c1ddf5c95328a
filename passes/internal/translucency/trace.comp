#version 460
// Follows the view through the nearest solid of glass in each pixel, out of its far side, and on to the next surface.
// Where the screen shows that surface, the result is an offset to it. Otherwise the ray is lit as a reflection is.
#include "incoming.glsl"
#include "fragment_surface.glsl"
#include "glass_exit.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

readonly buffer LayerLists { uint lists[]; };
readonly buffer LayerPool { uvec4 pool[]; };
readonly buffer LayerLimits { float opaqueDistances[]; };
layout(rgba32f) uniform writeonly image2D glassExits;
layout(r11f_g11f_b10f) uniform writeonly image2D offScreen;

const int MOST_REFLECTIONS = 6; // Inside the glass.

bool isClosedGlass(Fragment f) {
    uint m = submeshes.at[groups.at[f.group].submesh].material;
    return f.alpha == 1.0 && isSolid(f, m) && materials.at[m].transmission > 0.0 && !hasFlag(m, MATERIAL_OPEN_VOLUME);
}

// Returns one of depth 0 if there is none.
Fragment nearestGlass(ivec2 pixel) {
    LayerList list = unpackList(lists[pixelIndex(pixel)]);
    while (list.first < list.end && !isClosedGlass(unpackFragment(pool[list.first]))) list.first += LAYER_STRIDE;
    return unpackFragment(list.first < list.end ? pool[list.first] : uvec4(0u));
}

// A normal that faces a direction, whatever its bumps.
vec3 facing(vec3 n, vec3 toEye) { return direction(n + toEye * max(0.01 - dot(n, toEye), 0.0)); }

struct Crossing {
    Ray ray;      // Its last leg. The reach is to what it meets, or FAR.
    float inside; // The metres that it went in the glass.
    bool left;
};

// At each far side, the whole ray goes the way that most of its light does.
Crossing crossSolid(Ray ray, uint m) {
    Crossing c = Crossing(ray, 0.0, false);
    for (int turn = 0; turn <= MOST_REFLECTIONS + 1; turn++) {
        Hit hit = closestHit(c.ray);
        if (c.left || hit.instance == NO_HIT || materialAt(hit) != m) {
            c.ray.reach = hit.distance;
            if (!c.left) c.inside += hit.distance;
            break;
        }
        mat3 corners = cornersAt(hit);
        Interpolants v = interpolantsAt(hit);
        vec3 along = c.ray.direction, plane = direction(cross(corners[1] - corners[0], corners[2] - corners[0]));
        c.inside += hit.distance;
        if (!hit.front) { // A front is the solid's own, where the rasteriser drew a coarser one.
            vec3 n = facing(evaluateNormal(m, MAP_NORMAL, materials.at[m].normalScale, v).xyz, -along), outward = refract(along, n, materials.at[m].ior);
            c.left = turn >= MOST_REFLECTIONS || outward != vec3(0.0) && exitReflectance(materials.at[m].ior, -dot(along, n), -dot(outward, n)) < 0.5;
            c.ray.direction = !c.left ? reflect(along, n) : outward != vec3(0.0) ? outward : along;
        }
        plane = faceforward(plane, hit.front || c.left ? -along : along, plane);
        c.ray.origin = v.position + plane * roundingAt(corners);
        if (dot(c.ray.direction, plane) < 0.0) c.ray.direction = reflect(c.ray.direction, plane);
    }
    return c;
}

// How the screen shows a ray's end, if that is behind the given distance and its cone has some spread.
GlassExit exitOf(Crossing c, ivec2 pixel, float nearest, float spread) {
    bool escapes = c.ray.reach == FAR;
    vec3 view = (frame.worldToView * (escapes ? vec4(c.ray.direction, 0.0) : vec4(c.ray.origin + c.ray.direction * c.ray.reach, 1.0))).xyz;
    vec2 point = imagePoint(view);
    float distance = escapes ? viewDistance(0.0) : -view.z;
    bool shows = (escapes ? view.z < 0.0 && !orthographic() : distance > nearest) && point == clamp(point, vec2(0.0), vec2(frame.sceneSize) - 0.01);
    shows = shows && opaqueDistances[pixelIndex(ivec2(point))] > distance - 0.02 * abs(distance);
    float radius = spread * (escapes ? 1.0 : c.ray.reach) * abs(pixelsPerMetre(-view.z).y);
    return GlassExit(shows ? point - vec2(pixel) - 0.5 : vec2(OFF_SCREEN), shows ? saturate(radius / widestBlur().y) : 0.0, c.inside, c.left);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    Fragment f = nearestGlass(pixel);
    imageStore(glassExits, pixel, vec4(0.0));
    if (f.depth == 0.0) return;

    FragmentSurface on = surfaceOf(f, vec2(pixel) + 0.5);
    uint m = on.material;
    vec2 u = beginSamples(uvec2(pixel), cache.clock);
    vec3 view = viewPosition(pixel, f.depth), toEye = worldVector(viewToEye(view));
    vec3 n = facing(evaluateNormal(m, MAP_NORMAL, materials.at[m].normalScale, on.v).xyz, toEye);
    float roughness = materials.at[m].roughness * readMap(m, MAP_METALLIC_ROUGHNESS, on.v.at).g;
    float spread = 2.0 * square(roughness) * saturate(materials.at[m].ior - 1.0); // In radians, from both its sides.
    vec3 origin = on.v.position - n * roundingAt(mat3(on.v.position, view, view));
    Crossing c = crossSolid(Ray(origin, refract(-toEye, n, 1.0 / materials.at[m].ior), FAR, 0u, nextSeed()), m);
    if (!c.left && c.ray.reach == FAR) return; // The mesh is not closed.
    GlassExit exit = exitOf(c, pixel, viewDistance(f.depth), spread);
    imageStore(glassExits, pixel, vec4(packExit(exit), f.depth));
    if (exit.offset.x != OFF_SCREEN) return;

    c.ray.direction = sampleMicrofacet(c.ray.direction, c.ray.direction, 0.7 * spread + 1e-6, u * vec2(0.9, 1.0)), c.ray.reach = FAR;
    Query q = Query(c.ray, 0.0, 1.0 / abs(pixelsPerMetre(viewDistance(f.depth)).y), 0.002 + 0.5 * spread, Visitor(0u, 0u, cache.shot));
    Incoming found = traceIncoming(q, true);
    imageStore(offScreen, pixel, vec4(forR11G11B10(numbersOf(found.light + found.escaped * backdropRadiance(q.ray.direction)) * preExposure()), 0.0));
}
