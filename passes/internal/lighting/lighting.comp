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

TracedShadows tracedShadows(Shading at, ivec2 pixel) {
    if (!enabled(FEATURE_TRACED_SHADOWS)) return noTracedShadows();
    vec3 suns = fetchScene(sunShadows, pixel).rgb / RATIO_SCALE;
    if (at.scattering == MODEL_SUBSURFACE) suns = pow(suns, 1.0 - 0.4 * at.scatter); // As reflectLight does with a map's.
    return packShadows(suns, suns, fetchScene(lampShadows, pixel).rgb / RATIO_SCALE, true);
}

// Returns pre-exposed radiance.
vec3 shade(Surface s, bool hair, ivec2 pixel, vec3 p, vec3 v) {
    Shading at = beginShading(s, hair, p, v);
    Around around = bakedAround(at);
    vec4 onScreen = fetchScene(ambient, pixel); // What the top lobe sees, and SSAO.
    // Rays see what capsules, virtual lights and SSAO stand in for. Of SSAO, only the detail is kept that their filter has blurred.
    float traced = enabled(FEATURE_GI) ? (BAKED_SCENE ? 1.0 - around.baked.share : 1.0) : 0.0;
    if (BAKED_SCENE || s.model != MODEL_DEFAULT || at.backlit) around.live = surroundingsOf(p); // The gather has all that the rest need.
    Ambient arriving = gatherAmbient(at, around, onScreen.rgb, traced > 0.0);

    addBRDFs(at);
    vec2 open = enabled(FEATURE_CAPSULES) ? fetchScene(capsuleShadows, pixel).rg : vec2(1.0); // To the sun, and the sky.
    if (enabled(FEATURE_CONTACT)) open.x = min(open.x, fetchScene(sunShadows, pixel).r);
    vec3 color = imageLoad(sceneColor, pixel).rgb; // What the pixel emits, and reflects of baked light.
    vec3 matte = hair ? s.baseColor : matteAlbedo(at.base) * at.underCoat;
    if (BAKED_SCENE && (s.mask & BAKED) != 0u) {
        vec3 albedo = bakedAlbedo(s), light = bakedLightIn(s, color), left = min(vec3(min(s.ao, open.y)), withBounces(onScreen.a, albedo));
        color -= min(albedo * light, color) * (1.0 - left);
        if (hasLobes(s)) color = max(color + (matte - albedo) * light * left, 0.0); // The G-buffer's pass knew no lobes.
    }
    vec4 found = vec4(0.0);
    if (traced > 0.0) {
        found = fetchScene(gathered, pixel);
        found = vec4(found.rgb / (hair ? vec3(found.a) : withBounces(found.a, matteAlbedo(at.base))), 1.0);
    }
    at.s.ao = min(s.ao, max(open.y, traced));
    color += ambientLight(at, arriving, found, vec2(onScreen.a, max(onScreen.a, traced)));
    color += matte / PI * bouncedLux(p, at.n) * min(at.s.ao, onScreen.a) * (1.0 - traced) * preExposure();

    // The lights come last, so that no register holds any of the above during their loop.
    at.appearance = appearanceAt(pixel);
    bool simple = CLASS == CLASS_DEFAULT && takesSimpleLamps(s);
    if (simple) color += fetchScene(simpleLampLight, pixel).rgb;
    return withDirectLight(color, at, tileOfGroup, pixel, simple ? frame.firstSimple : frame.lights, open.x, tracedShadows(at, pixel));
}

void main() {
    ivec2 pixel;
    if (!findPixel(CLASS, pixel)) return;

    float depth = CLASS == CLASS_SKY ? 0.0 : fetchDepth(sceneDepth, pixel);
    vec3 position = viewPosition(pixel, depth), v = worldVector(viewToEye(position));
    vec3 color;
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
        if (findsSkinLight) s.metallic = s.specular = s.custom.r = 0.0, s.baseColor = max(s.baseColor, 1e-3), s.lobes = noLobes();
        unlit = s.model == MODEL_UNLIT;
        if (unlit) {
            color = imageLoad(sceneColor, pixel).rgb;
        } else {
            vec3 p = worldPoint(position);
            color = s.model == MODEL_HAIR ? shade(s, true, pixel, p, v) : shade(s, false, pixel, p, v);
            Veil air = airBefore(position);
            color = findsSkinLight ? color * air.transmittance : veiled(color, air);
        }
    }
    vec4 fog = fogBefore(froxels, screenUV(vec2(pixel) + 0.5), -position.z);
    if (findsSkinLight) color = max(color * fog.a / max(decodeSRGB(fetchScene(gbufferC, pixel).rgb), 1e-3), LEAST_SKIN_LIGHT);
    else color = color * fog.a + fog.rgb;
    imageStore(sceneColor, pixel, vec4(forR11G11B10(color), 0.0));
    if (!findsSkinLight) storeUnlit(sceneUnlit, pixel, unlit ? fog.a : 0.0);
}
