#version 460
// Averages traced reflections over as many pixels and frames as their roughness allows.
#include "exposure.glsl"
#include "motion.glsl"
#include "surfaces.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D traced;
uniform sampler2D gathered;
uniform sampler2D lastReflected;
uniform sampler2D lastDistances;
layout(rgba16f) uniform writeonly image2D reflected;
layout(r16f) uniform writeonly image2D distances; // Their logarithms.

layout(push_constant) uniform Constants {
    float stride;
    float stillFrames; // How long nothing has moved.
    uint age;          // The frames that the history has.
};

const float TAPS = 8.0, NONE = -1000.0;

vec4 limited(vec4 ray, float most) { return vec4(ray.rgb / max(luminance(ray.rgb) / most, 1.0), ray.a); }

vec4 aroundPixel(ivec2 pixel, vec4 own, vec3 p, Surface s, float roughness) {
    // No lobe can hold much more than all the light that reaches the surface.
    float matte = (s.mask & BAKED) != 0u ? s.irradiance / PI : luminance(fetchScene(gathered, pixel).rgb), most = (16.0 * matte + 1e-20) / (square(roughness) + 1e-6);
    own = limited(own, most);
    vec3 n = s.normal;
    float radius = stride * 10.0 * max(roughness - 0.05, 0.0), weights = 1.0, turn = gradientNoise(vec2(pixel), age);
    vec3 plane = mat3(frame.worldToView) * n * pixelsPerMetre(-p.z).y;
    for (float i = 0.0; i < TAPS && radius > 0.7; i++) {
        ivec2 there = pixel + ivec2(round(radius * discPoint(i, TAPS, turn)));
        vec4 other = fetchScene(traced, there);
        float weight = saturate(2.0 - abs(dot(viewPosition(there, fetchDepth(sceneDepth, there)) - p, plane)) / (1.0 + 0.25 * radius));
        weight *= saturate(1.0 - (1.0 - dot(n, unpackNormal(fetchScene(gbufferA, there)))) / (0.5 * square(roughness) + 0.005));
        if (other.a >= 0.0 && weight > 0.0) own += weight * limited(other, most), weights += weight;
    }
    return own / weights;
}

// Returns an alpha of -1 if the surface was not seen.
vec4 lastAt(ivec2 pixel, float depth, vec3 p) {
    vec2 uv = (vec2(pixel) + 0.5) / vec2(frame.sceneSize);
    if (frame.history == HISTORY_MOVED) uv -= fetchMotion(gbufferA, gbufferB, gbufferF, pixel, depth);
    vec4 clip = frame.viewToPreviousClip * vec4(p, 1.0), sum = vec4(0.0);
    vec2 at = uv * vec2(frame.previousSceneSize) - 0.5;
    float expected = log2(abs(orthographic() ? viewDistance(clip.z) : clip.w) + 1e-9), weights = 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 there = ivec2(floor(at)) + ivec2(i & 1, i >> 1);
        vec2 near = 1.0 - abs(at - vec2(there));
        if (near.x * near.y < 1e-3 || any(greaterThanEqual(uvec2(there), uvec2(frame.previousSceneSize)))) continue;
        if (abs(texelFetch(lastDistances, there, 0).r - expected) < 0.1) sum += near.x * near.y * texelFetch(lastReflected, there, 0), weights += near.x * near.y;
    }
    return weights > 0.0 ? sum / weights * vec4(vec3(historyGain()), 1.0) : vec4(-1.0);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    vec4 light = fetchScene(traced, pixel);
    if (light.a < 0.0) {
        imageStore(distances, pixel, vec4(NONE));
        return;
    }
    Surface s = fetchWholeSurface(pixel, HAS_CUSTOM);
    float depth = fetchDepth(sceneDepth, pixel), roughness = topRoughness(s);
    vec3 p = viewPosition(pixel, depth);
    light = aroundPixel(pixel, light, p, s, roughness);

    // A history follows the surface, and a sharp reflection does not. TAA serves a mirror better, even at rest.
    float atRest = stillFrames * (frame.sequence == 0u ? 1.0 : saturate(8.0 * roughness - 0.3));
    float memory = 1.0 + max(60.0 * square(roughness), 0.5 * atRest);
    vec4 past = age > 0u && memory > 1.1 ? lastAt(pixel, depth, p) : vec4(-1.0);
    if (past.a >= 0.0) light = mix(past, light, 1.0 / min(memory, float(age) + 1.0));
    imageStore(reflected, pixel, vec4(forHalf(light.rgb), forHalf(light.aaa).r));
    imageStore(distances, pixel, vec4(log2(abs(p.z) + 1e-9)));
}
