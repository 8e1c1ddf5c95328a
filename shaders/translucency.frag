#version 460
// Lights a surface that cannot go into the G-buffer, and returns it premultiplied by its coverage.
#include "aerial.glsl"
#include "fog.glsl"
#include "fragment.glsl"
#include "shading.glsl"

layout(constant_id = 4) const bool DRAWS_TINT = false;  // Set to draw what a clear pane multiplies the picture by.
layout(constant_id = 5) const bool TESTS_DEPTH = false; // Set where depth is no attachment.
// Set to draw the front layer, from which rays are traced: a normal, a roughness and a depth.
layout(constant_id = 8) const bool DRAWS_FRONT_LAYER = false;

layout(binding = 32) uniform sampler2D background;
layout(binding = 33) uniform sampler2D froxels;
layout(binding = 34) uniform sampler2D sceneDepth;
layout(binding = 35) uniform sampler2D frontLayer;
layout(binding = 36) uniform sampler2D frontReflections;
layout(binding = 37) uniform sampler2D frontSunShadows;
layout(binding = 38) uniform sampler2D frontLampShadows;

layout(location = 0) out vec4 premultiplied;
layout(location = 1) out vec4 unlitCoverage;

// What is seen along a ray that has crossed the volume, blurred by the surface's roughness.
vec3 refracted(Shading at, float ior, float thickness, float distance) {
    vec3 leaves = (frame.worldToView * vec4(at.p + refract(-at.v, at.n, 1.0 / ior) * thickness, 1.0)).xyz;
    vec2 center = leaves.z < 0.0 || orthographic() ? imagePoint(leaves) : gl_FragCoord.xy;
    vec2 radius = 0.12 * square(at.s.roughness) * saturate(2.0 * ior - 2.0) * abs(pixelsPerMetre(1.0) * 2.0 * frame.unproject.y);
    float taps = radius.y < 0.5 ? 1.0 : 16.0, turn = gradientNoise(gl_FragCoord.xy, frame.sequence);
    vec4 sum = vec4(0.0);
    for (float i = 0.0; i < taps; i++) {
        vec4 seen = fetchScene(background, ivec2(floor(center + radius * discPoint(i, taps, turn))));
        if (seen.a >= 0.99 * distance) sum += vec4(seen.rgb, 1.0); // What stands in front of glass is not seen through it.
    }
    return sum.a > 0.0 ? sum.rgb / sum.a : fetchScene(background, ivec2(gl_FragCoord.xy)).rgb;
}

bool isFrontLayer() { return abs(fetchScene(frontLayer, ivec2(gl_FragCoord.xy)).w - gl_FragCoord.z) <= 1e-4 * gl_FragCoord.z; }

// The back of a leaf has had no ray.
TracedShadows tracedShadows(Shading at) {
    if (!enabled(FEATURE_FRONT_SHADOWS) || at.s.model == MODEL_FOLIAGE || !isFrontLayer()) return shadowsInVolume(at.p, false);
    vec3 suns = fetchScene(frontSunShadows, ivec2(gl_FragCoord.xy)).rgb / RATIO_SCALE;
    return TracedShadows(suns, suns, fetchScene(frontLampShadows, ivec2(gl_FragCoord.xy)).rgb / RATIO_SCALE, true);
}

// The pre-exposed radiance in the top layer's lobe.
vec3 reflectedLight(Shading at) {
    float roughness = topRoughness(at.s);
    vec3 lobe = lobeDirection(at.s.normal, at.v, roughness), estimate = glossyAround(at, glossyRadiance(at.around, lobe, roughness)) * preExposure();
    if (!enabled(FEATURE_FRONT_LAYER) || !isFrontLayer()) return estimate;
    vec4 traced = fetchScene(frontReflections, ivec2(gl_FragCoord.xy));
    return traced.a < 0.0 ? estimate : mix(estimate, traced.rgb + (1.0 - traced.a) * glossySky(lobe, roughness) * preExposure(), tracedShare(roughness, 0.0));
}

void main() {
    uint m = traits >> MATERIAL_SHIFT;
    Interpolants v = fragmentInterpolants(frame.textureScale);
    // Two rasterisers differ in the last bits, which must not hide a surface that lies on another.
    float doubt = 1e-5 * gl_FragCoord.z + fwidth(gl_FragCoord.z) / 64.0;
    if (TESTS_DEPTH && gl_FragCoord.z + doubt < fetchDepth(sceneDepth, ivec2(gl_FragCoord.xy))) discard;
    vec4 base = evaluateBaseColor(m, v);
    float coverage = hasFlag(m, MATERIAL_BLENDED) ? saturate(base.a) : step(materials.at[m].alphaCutoff, base.a);
    if (coverage == 0.0) discard;

    vec3 emission;
    uint model = (draw.flags & BATCH_UNLIT) != 0u ? MODEL_UNLIT : materials.at[m].model;
    Surface s = evaluateMaterial(m, model, v, base.rgb, emission);
    if (DRAWS_FRONT_LAYER) {
        if (s.model == MODEL_UNLIT || s.model == MODEL_HAIR) discard;
        premultiplied = vec4(encodeOctahedral(s.normal), topRoughness(s), gl_FragCoord.z), unlitCoverage = vec4(0.0);
        return;
    }
    float transmission = materials.at[m].transmission * readMap(m, MAP_TRANSMISSION, v.at).r;
    vec4 fog = fogBefore(froxels, screenUV(gl_FragCoord.xy), viewDistance(gl_FragCoord.z));
    if (s.model == MODEL_UNLIT) {
        premultiplied = vec4(forR11G11B10((emission * preExposure() + s.baseColor) * fog.a + fog.rgb), 1.0) * coverage * (1.0 - 0.8 * transmission);
        unlitCoverage = vec4(fog.a, 0.0, 0.0, 1.0) * premultiplied.a;
        return;
    }

    vec3 position = viewPoint(gl_FragCoord.xy, viewDistance(gl_FragCoord.z));
    Shading at = beginShading(s, worldPoint(position), worldVector(viewToEye(position)));
    vec3 through = vec3(0.0);
    if (transmission > 0.0) {
        through = at.base.diffuse * transmission * at.underCoat;
        at.base.diffuse *= 1.0 - transmission;
    }
    if (DRAWS_TINT) {
        premultiplied = vec4(mix(vec3(1.0), through, coverage), 1.0), unlitCoverage = vec4(1.0);
        return;
    }
    vec3 direct = directLight(at, ivec2(gl_FragCoord.xy), 1.0, tracedShadows(at));
    at.around = surroundingsOf(at.p);
    vec4 result = vec4(emission * preExposure() + direct + ambientLight(at, reflectedLight(at), vec2(1.0)), 1.0);
    Veil air = airBefore(position);
    result.rgb = result.rgb * air.transmittance * fog.a + (fog.rgb += air.light * preExposure() * fog.a);
    unlitCoverage = vec4(0.0, 0.0, 0.0, coverage);

    if (transmission > 0.0 || hasFlag(m, MATERIAL_CLEAR_PANE)) {
        float thickness = materials.at[m].thickness * readMap(m, MAP_THICKNESS, v.at).g * worldPosition.w;
        through *= exp(-materials.at[m].absorption * thickness);
        if (thickness == 0.0) unlitCoverage *= 1.0 - saturate(luminance(through)); // A pane moves nothing that is behind it.
        // What is seen through it has the fog in front of it already.
        if (hasFlag(m, MATERIAL_CLEAR_PANE)) result -= vec4(through * fog.rgb, 1.0);
        else if (enabled(FEATURE_REFRACTION)) result.rgb += through * (refracted(at, materials.at[m].ior, thickness, -position.z) - fog.rgb);
        else result -= vec4(fog.rgb, 1.0) * luminance(through);
    }
    premultiplied = vec4(finite(result.rgb), result.a) * coverage;
}
