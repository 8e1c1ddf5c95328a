#version 460
// Lights the tiles of one class. The sum stays in registers, and is stored once.

layout(push_constant) uniform Constants {
    uint flashlights;
    uint skinOnly; // If not 0, sceneColor is black, and gets only the diffuse light of skin, over its albedo.
};

#include "aerial.glsl"
#include "bounce.glsl"
#include "fog.glsl"
#include "object_id.glsl"
#include "shading.glsl"
#include "surfaces.glsl"
#include "unlit.glsl"
#include "simple_lamps.glsl"
#include "tile_pixel.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE / TILE_PARTS) in;

layout(constant_id = 0) const uint CLASS = CLASS_ANY;

uniform sampler2D ambient;
uniform sampler2D gathered;
uniform sampler2D capsuleShadows;
uniform sampler2D sunShadows;
uniform sampler2D lampShadows;
uniform sampler2D simpleLampLight;
uniform sampler2D froxels;
layout(r11f_g11f_b10f) uniform image2D sceneColor;
layout(r8) uniform writeonly image2D sceneUnlit;

const float LEAST_SKIN_LIGHT = 1.0 / 16384.0; // The least that R11G11B10 surely keeps from 0.

TracedShadows tracedShadows(Surface s, ivec2 pixel) {
    if (!enabled(FEATURE_TRACED_SHADOWS)) return noTracedShadows();
    vec3 suns = fetchScene(sunShadows, pixel).rgb / RATIO_SCALE;
    if (scatteringOf(s) == MODEL_SUBSURFACE) suns = pow(suns, 1.0 - 0.4 * scatterOf(s).rgb); // As reflectLight does with a map's.
    return TracedShadows(suns, suns, fetchScene(lampShadows, pixel).rgb / RATIO_SCALE, true);
}

// Returns pre-exposed radiance. Color is what the pixel emits, and reflects of baked light.
vec3 shade(Surface s, ivec2 pixel, vec3 p, vec3 v, vec3 color) {
    vec4 around = fetchScene(ambient, pixel);
    vec2 open = enabled(FEATURE_CAPSULES) ? fetchScene(capsuleShadows, pixel).rg : vec2(1.0); // To the sun, and the sky.
    if (enabled(FEATURE_CONTACT)) open.x = min(open.x, fetchScene(sunShadows, pixel).r);
    Shading at = beginShading(s, p, v);
    at.appearance = appearanceAt(pixel);
    vec3 matte = s.model == MODEL_HAIR ? s.baseColor : matteAlbedo(at.base) * at.underCoat;
    if (BAKED_SCENE && (s.mask & BAKED) != 0u) {
        vec3 albedo = bakedAlbedo(s), light = bakedLightIn(s, color), left = min(vec3(min(s.ao, open.y)), withBounces(around.a, albedo));
        color -= min(albedo * light, color) * (1.0 - left);
        if (hasLobes(s)) color = max(color + (matte - albedo) * light * left, 0.0); // The G-buffer's pass knew no lobes.
    }
    // Rays see what capsules, virtual lights and SSAO stand in for. Of SSAO, only the detail is kept that their filter has blurred.
    float traced = enabled(FEATURE_GI) ? (BAKED_SCENE ? 1.0 - at.baked.share : 1.0) : 0.0;
    if (traced > 0.0) {
        vec4 found = fetchScene(gathered, pixel);
        at.gathered = vec4(found.rgb / (s.model == MODEL_HAIR ? vec3(found.a) : withBounces(found.a, matteAlbedo(at.base))) / preExposure(), 1.0);
    }
    at.s.ao = min(s.ao, max(open.y, traced));
    vec3 bounced = matte / PI * bouncedLux(p, at.n) * min(at.s.ao, around.a) * (1.0 - traced) * preExposure();
    if (BAKED_SCENE || s.model != MODEL_DEFAULT || isBacklit(s)) at.around = surroundingsOf(p); // The gather has all that the rest need.
    color += ambientLight(at, around.rgb, vec2(around.a, max(around.a, traced))) + bounced;

    // The lights come last, so that no register holds any of the above during their loop.
    bool simple = CLASS == CLASS_DEFAULT && takesSimpleLamps(s);
    if (simple) color += fetchScene(simpleLampLight, pixel).rgb;
    return withDirectLight(color, at, tileOfGroup, pixel, simple ? frame.firstSimple : frame.lights, open.x, tracedShadows(s, pixel));
}

void main() {
    ivec2 pixel;
    if (!findPixel(CLASS, pixel)) return;

    float depth = CLASS == CLASS_SKY ? 0.0 : fetchDepth(sceneDepth, pixel);
    vec3 position = viewPosition(pixel, depth), v = worldVector(viewToEye(position));
    vec3 color, albedo = vec3(1.0);
    bool unlit = false, findsSkinLight = CLASS == CLASS_ANY && skinOnly != 0u;
    if (findsSkinLight && depth == 0.0) return;
    if (CLASS == CLASS_SKY || CLASS != CLASS_HAIR && depth == 0.0) {
        color = enabled(FEATURE_SKY) ? imageLoad(sceneColor, pixel).rgb : backdropAsSeen(-v) * preExposure();
    } else {
        Surface s = fetchWholeSurface(pixel, CLASS != CLASS_DEFAULT ? HAS_CUSTOM | HAS_SHADOWS : BAKED_SCENE ? HAS_SHADOWS : 0u);
        // A constant model lets the compiler drop the code of all the others.
        if (CLASS == CLASS_DEFAULT) s.model = MODEL_DEFAULT;
        if (CLASS == CLASS_HAIR) s.model = MODEL_HAIR;
        if (enabled(FEATURE_SKIN) && scatteringOf(s) == MODEL_SUBSURFACE && scatterOf(s).a > 0.0) removeScattering(s);
        else if (findsSkinLight) return;
        // The true colour is lit and divided out, since the light that bounces in creases depends on it.
        if (findsSkinLight) s.metallic = s.specular = s.custom.r = 0.0, s.baseColor = albedo = max(s.baseColor, 1e-3), s.lobes = noLobes();
        color = imageLoad(sceneColor, pixel).rgb;
        unlit = s.model == MODEL_UNLIT;
        if (!unlit) {
            color = shade(s, pixel, worldPoint(position), v, color);
            Veil air = airBefore(position);
            color = findsSkinLight ? color * air.transmittance : veiled(color, air);
        }
    }
    vec4 fog = fogBefore(froxels, screenUV(vec2(pixel) + 0.5), -position.z);
    color = findsSkinLight ? max(color * fog.a / albedo, LEAST_SKIN_LIGHT) : color * fog.a + fog.rgb;
    imageStore(sceneColor, pixel, vec4(forR11G11B10(color), 0.0));
    if (!findsSkinLight) storeUnlit(sceneUnlit, pixel, unlit ? fog.a : 0.0);
}
