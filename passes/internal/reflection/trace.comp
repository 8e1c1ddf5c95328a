#version 460
// Traces the reflected rays that found nothing on the screen. A mirror has one for each pixel, and on a
// glossy surface a square of pixels shares one. The result is pre-exposed, and its alpha is the share of
// the sky that it hides, or -1 where no ray is wanted.
#include "incoming.glsl"
#include "depth_plane.glsl"
#include "surfaces.glsl"
#include "reflector.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D frontLayer;
uniform sampler2D onScreen;
layout(rgba16f) uniform writeonly image2D traced;

layout(push_constant) uniform Constants {
    uint ofFrontLayer, hasScreenRays;
    uint glossy; // 1 for the glossy pixels that lack a ray, and 0 for all the others.
    int side;    // Of the square that a thread has.
    float roughestMirror;
};

struct Reflector {
    Gloss gloss;
    float depth, roughness;
    bool wantsRay;
    vec4 onScreen;
};

Reflector reflectorAt(ivec2 pixel) {
    if (ofFrontLayer != 0u) {
        vec4 layer = fetchScene(frontLayer, pixel);
        layer.z = abs(layer.z);
        return Reflector(Gloss(decodeOctahedral(layer.xy), vec3(0.0), layer.z, 0.0), layer.w, layer.z, layer.w > 0.0 && tracedShare(layer.z, 0.0) > 0.0, vec4(0.0));
    }
    float depth = fetchDepth(sceneDepth, pixel);
    Surface s = fetchWholeSurface(pixel, HAS_CUSTOM);
    bool wanted = depth > 0.0 && tracedShare(s) > 0.0;
    return Reflector(topGloss(s), depth, topRoughness(s), wanted, wanted && hasScreenRays != 0u ? fetchScene(onScreen, pixel) : vec4(0.0));
}

// In each frame, another of a tile's pixels asks for its cell.
Visitor visitorAt(ivec2 first) {
    int tileSide = REFLECTION_VISIT_TILE * cache.stride;
    ivec2 tiles = (frame.sceneSize + tileSide - 1) / tileSide, tile = first / tileSide;
    ivec2 chosen = tile * tileSide + ivec2(whiteNoise(uvec2(0u), cache.clock) * 0.9999 * float(tileSide));
    uint index = cache.firstReflectedVisit + (tile.y * tiles.x + tile.x) * REFLECTION_KINDS + 2u * ofFrontLayer + glossy;
    return Visitor(index, within(ivec4(first, first + side), chosen) ? FULL_LIFE : 0u, cache.shot);
}

vec4 reflection(ivec2 pixel, Reflector r, vec2 u, Visitor who) {
    Gloss g = r.gloss;
    vec3 view = viewPosition(pixel, r.depth), v = worldVector(viewToEye(view));
    vec3 plane = ofFrontLayer != 0u ? g.n : planeAt(sceneDepth, pixel, r.depth, g.n);
    vec3 n = direction(g.n + v * max(0.01 - dot(g.n, v), 0.0));
    float alpha = square(r.roughness), pixelWidth = 1.0 / abs(pixelsPerMetre(-view.z).y);
    mat3 basis = LOBES && g.anisotropy > 0.0 ? basisAlong(n, g.tangent) : basisAround(n);
    vec3 l = reflect(-v, sampleMicrofacet(basis, v, stretchedAlphas(g.roughness, g.anisotropy) + 1e-6, u * vec2(0.98, 1.0)));
    if (dot(l, plane) < 0.0) l = reflect(l, plane);
    Query q = Query(Ray(rayOrigin(view, plane), l, FAR, 0u, nextSeed()), 0.0, pixelWidth, (orthographic() ? 0.0 : pixelWidth / -view.z) + 0.5 * alpha, who);
    Incoming found = traceIncoming(q, true);

    // The sky that a ray meets head on is left to the prefiltered map, which has no noise.
    float open = found.turned ? 0.0 : -largest(-found.escaped);
    vec3 light = numbersOf(found.light + (found.escaped - open) * glossySky(q.ray.direction, r.roughness)) * preExposure();
    if (ofFrontLayer != 0u) light /= max(largest(light) * alpha, 1.0); // No denoiser follows.
    return vec4(finite(light), 1.0 - open);
}

bool lacksRay(Reflector r) { return r.wantsRay && r.onScreen.a < 0.99; }
bool isThisThreads(Reflector r) { return (lacksRay(r) && r.roughness > roughestMirror) == (glossy != 0u); }

// The ray is traced between two loops. Within one, a GPU's threads would each take their turn at it.
void main() {
    ivec2 first = ivec2(gl_GlobalInvocationID.xy) * side, leader = ivec2(-1);
    for (int i = 0; i < side * side && leader.x < 0; i++) {
        int turn = int((uint(i) + cache.clock) % uint(side * side));
        ivec2 pixel = first + ivec2(turn % side, turn / side);
        Reflector r = reflectorAt(pixel);
        if (inScene(pixel) && lacksRay(r) && isThisThreads(r)) leader = pixel;
    }
    if (leader.x < 0 && glossy != 0u) return;
    vec4 found = vec4(0.0);
    if (leader.x >= 0) found = reflection(leader, reflectorAt(leader), beginSamples(gl_GlobalInvocationID.xy, cache.clock), visitorAt(first));
    for (int i = 0; i < side * side; i++) {
        ivec2 pixel = first + ivec2(i % side, i / side);
        Reflector r = reflectorAt(pixel);
        vec4 sum = lacksRay(r) ? r.onScreen + (1.0 - r.onScreen.a) * found : r.onScreen / max(r.onScreen.a, 0.99);
        if (inScene(pixel) && isThisThreads(r)) imageStore(traced, pixel, r.wantsRay ? vec4(forHalf(sum.rgb), sum.a > 0.999 ? 1.0 : sum.a) : vec4(0.0, 0.0, 0.0, -1.0));
    }
}
