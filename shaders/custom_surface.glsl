// Puts a host's keelSurface in the place of the standard material. It ends material.glsl in the
// shaders that package asset/shader compiles, which start with the host's code.
#ifdef WATER // Keel's own, which shadergen compiles.
#include "water.glsl"
#endif
#ifndef DISTANCE_BEHIND
#define DISTANCE_BEHIND 1e9
#endif

// It is never set. It survives optimisation only where the time is used, which is how Go can tell.
layout(constant_id = TIME_MARK) const float TIME_IS_READ = 0.0;

uint customMaterialIndex;
bool countsCustomMaps = false;

vec4 readCustomMap(int map, Coordinates at) {
    const int maps[] = {MAP_BASE_COLOR, MAP_METALLIC_ROUGHNESS, MAP_NORMAL, MAP_OCCLUSION, MAP_EMISSIVE, MAP_COAT, MAP_COAT_ROUGHNESS, MAP_THICKNESS};
    if (STREAMED_TEXTURES && countsCustomMaps && uint(map) < maps.length()) requestMap(customMaterialIndex, maps[map & 7], at);
    vec4 texel = uint(map) < maps.length() ? readMap(customMaterialIndex, maps[map & 7], at) : vec4(1.0);
    return map == KEEL_NORMAL_MAP ? vec4(texel.rgb, 1.0) : texel;
}

vec4 keelReadMap(int map, KeelPoint p) { return readCustomMap(map, Coordinates(vec4(p.uv, p.uv1), vec4(p.uvDx, p.uv1Dx), vec4(p.uvDy, p.uv1Dy))); }
vec4 keelReadMap(int map, vec2 uv, vec2 dx, vec2 dy) { return readCustomMap(map, Coordinates(uv.xyxy, dx.xyxy, dy.xyxy)); }

KeelPoint customPoint(uint m, Interpolants v) {
    vec3 n = direction(v.normal), t = direction(v.tangent.xyz - n * dot(n, v.tangent.xyz));
    mat3 axes = mat3(t, cross(n, t) * sign(v.tangent.w), n) * (v.front ? 1.0 : -1.0);
    vec3 toEye = orthographic() ? frame.viewToWorld[2].xyz : direction(frame.viewToWorld[3].xyz - v.position);
    float footprint = 1.0 / abs(pixelsPerMetre((frame.worldToView * vec4(v.position, 1.0)).z).y);
    return KeelPoint(
        v.at.uv.xy, v.at.dx.xy, v.at.dy.xy, v.at.uv.zw, v.at.dx.zw, v.at.dy.zw, v.position + frame.origin, axes[2], axes[0], axes[1],
        FOR_SHADOWS ? axes[2] : toEye, v.color, frame.time + TIME_IS_READ, materials.at[m].parameters, appearanceOf(v.instance).parameters,
        FOR_SHADOWS ? 0.0 : footprint, DISTANCE_BEHIND);
}

// Clamps, and takes NaN to 0: one would spread over the screen, through bloom and the histories.
vec3 tamed(vec3 x, float top) { return mix(min(x, top), vec3(0.0), greaterThan(floatBitsToUint(x), uvec3(0x7f800000u))); }

// Variance is that of the detail which the normal map's mip has lost.
KeelSurface customSurface(uint m, Interpolants v, out float variance) {
    vec4 base = evaluateBaseColor(m, v), normal = evaluateNormal(m, MAP_NORMAL, materials.at[m].normalScale, v);
    Surface standard = blankSurface();
    standard.baseColor = base.rgb;
    evaluateReflectance(standard, m, v.at);
    KeelSurface s = KeelSurface(
        standard.baseColor, base.a, normal.xyz, standard.roughness, standard.metallic, standard.specular,
        mix(1.0, readMap(m, MAP_OCCLUSION, v.at).r, materials.at[m].occlusionStrength),
        materials.at[m].emissive * readMap(m, MAP_EMISSIVE, v.at).rgb);
    customMaterialIndex = m, variance = normal.w;
    keelSurface(customPoint(m, v), s);

    vec3 lobe = tamed(vec3(s.roughness, s.metallic, s.specular), 1.0), rest = tamed(vec3(s.alpha, s.ao, 0.0), 1.0);
    float size = largest(tamed(abs(s.normal), 1e30));
    bool points = size > 0.0 && size < 1e30 && !any(isnan(s.normal));
    return KeelSurface(tamed(s.baseColor, 1.0), rest.x, points ? normalize(s.normal / size) : normal.xyz, lobe.x, lobe.y, lobe.z, rest.y, tamed(s.emission, 1e30));
}

// The compute rasteriser does not know which side it sees. So that holes are the same in every
// pass, only translucency asks for the alpha of a back face.
vec4 customBaseColor(uint m, Interpolants v) {
    float variance;
    v.front = v.front || !FOR_TRANSLUCENCY;
    KeelSurface s = customSurface(m, v, variance);
    return vec4(s.baseColor, s.alpha);
}

// It follows evaluateMaterial step by step. Calling that would leave its reads in the shader twice.
Surface customMaterial(uint m, uint model, Interpolants v, vec3 baseColor, out vec3 emission) {
    float variance;
    requestMaps(m, v);
    countsCustomMaps = STREAMED_TEXTURES && firstCountedMap(v.position) == 0u;
    KeelSurface host = customSurface(m, v, variance);
    Surface s = blankSurface();
    s.baseColor = host.baseColor, s.normal = host.normal, emission = host.emission;
    if (model == MODEL_UNLIT || !enabled(FEATURE_LIGHTING)) return s;
    s.model = model, s.ao = host.ao;
    if (model == MODEL_HAIR) {
        s.strand = evaluateStrand(m, v);
        return s;
    }
    s.metallic = host.metallic, s.specular = host.specular, s.roughness = compositeRoughness(host.roughness, variance);
    evaluateCustomData(s, m, v);
    return s;
}

#define evaluateAlpha(m, v) customBaseColor(m, v).a
#define evaluateBaseColor customBaseColor
#define evaluateMaterial customMaterial
