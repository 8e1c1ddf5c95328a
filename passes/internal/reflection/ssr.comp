#version 460
// Traces one reflected ray for each glossy pixel, and looks up what it hits in the last frame.
// The result is premultiplied by its confidence, which is in alpha.
#include "exposure.glsl"
#include "march.glsl"
#include "motion.glsl"
#include "surfaces.glsl"

layout(local_size_x = 8, local_size_y = 16) in;

uniform sampler2D lastFrame;
layout(rgba16f) uniform writeonly image2D rays;

layout(push_constant) uniform Constants { uint steps; };

const vec2 ROUGHEST = vec2(0.3, 0.5); // Over this range, rays give way to prefiltered light.

// How far a point of the ray is behind the surface in its pixel. One that is no higher than the
// reflector's own plane is that reflector, seen at a slant.
float behind(ScreenRay ray, float t, vec3 p, vec3 n) {
    ivec2 pixel = pixelAlong(ray, t);
    float depth = fetchDepth(sceneDepth, pixel);
    vec3 surface = viewPosition(pixel, depth);
    if (depth == 0.0 || dot(direction(surface - p), n) < 0.02) return -1.0;
    return distanceAlong(ray, t) + surface.z;
}

// Returns where along the ray it first enters a surface, or -1. Steps lengthen as it goes.
float trace(ScreenRay ray, vec3 p, vec3 n, float noise) {
    float first = 1.5 / max(pixelsAlong(ray), 1.5), before = 0.0;
    bool wasInFront = true;
    for (uint i = 0u; i < steps; i++) {
        float t = mix(first, 1.0, square((float(i) + noise) / float(steps)));
        bool inFront = behind(ray, t, p, n) <= 0.0;
        if (wasInFront && !inFront) {
            float low = before, high = t;
            for (int halving = 0; halving < 5; halving++) {
                float middle = 0.5 * (low + high);
                if (behind(ray, middle, p, n) > 0.0) high = middle;
                else low = middle;
            }
            // A ray that is still well behind has passed something by, not hit it.
            float far = distanceAlong(ray, high);
            if (behind(ray, high, p, n) < 2.0 * abs(far - distanceAlong(ray, low)) + 4.0 / pixelsPerMetre(far).x) return high;
        }
        wasInFront = inFront, before = t;
    }
    return -1.0;
}

vec4 reflection(ivec2 pixel, float depth) {
    Surface s = fetchWholeSurface(pixel, HAS_CUSTOM);
    float roughness = topRoughness(s), confidence = 1.0 - smoothstep(ROUGHEST.x, ROUGHEST.y, roughness);
    if (confidence == 0.0 || s.model == MODEL_HAIR || s.model == MODEL_UNLIT) return vec4(0.0);

    // A microfacet from GGX, without the long tail that would make most of the noise.
    vec3 p = viewPosition(pixel, depth), v = viewToEye(p), n = mat3(frame.worldToView) * s.normal;
    vec2 noise = vec2(gradientNoise(vec2(pixel), frame.sequence), whiteNoise(uvec2(pixel), frame.sequence).x);
    Gloss g = topGloss(s);
    mat3 basis = LOBES && g.anisotropy > 0.0 ? basisAlong(n, mat3(frame.worldToView) * g.tangent) : basisAround(n);
    vec2 slope = stretchedAlphas(g.roughness, g.anisotropy) * sqrt(0.7 * noise.y / (1.0 - 0.7 * noise.y));
    vec3 along = reflect(-v, basis * normalize(vec3(slope * vec2(cos(2.0 * PI * noise.x), sin(2.0 * PI * noise.x)), 1.0)));
    if (dot(along, n) <= 0.0) along = reflect(-v, n);

    ScreenRay ray = screenRay(p, along, 16.0 * max(abs(p.z), abs(frame.unproject.y)));
    float t = trace(ray, p, n, gradientNoise(vec2(pixel.yx), frame.sequence));
    if (t < 0.0) return vec4(0.0);

    ivec2 hit = pixelAlong(ray, t);
    vec2 uv = screenUV(vec2(hit) + 0.5);
    if (frame.history == HISTORY_MOVED) uv -= fetchMotion(gbufferA, gbufferB, gbufferF, hit, fetchDepth(sceneDepth, hit));
    vec2 edges = saturate(min(uv, 1.0 - uv) * 12.0);
    float facing = -dot(unpackNormal(fetchScene(gbufferA, hit)), worldVector(along));
    confidence *= edges.x * edges.y * saturate(2.0 + 8.0 * facing);
    // A small bright thing would make fireflies on a surface that is not a mirror.
    vec3 color = finite(textureLod(lastFrame, uv, 0.0).rgb * historyGain());
    color /= max(1.0, largest(color) * square(roughness));
    return vec4(color, 1.0) * confidence;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    float depth = fetchDepth(sceneDepth, pixel);
    imageStore(rays, pixel, depth > 0.0 && frame.history != HISTORY_NONE ? reflection(pixel, depth) : vec4(0.0));
}
