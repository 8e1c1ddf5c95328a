// Lights a surface from the lightmap. It follows material.glsl.
#include "baked.glsl"
#include "exposure.glsl"

#define LIGHTMAP textureAt(bakedLevels[row.w].lightmap)

struct LightmapTexel {
    vec3 light, lean;
    vec4 shadows;
};

vec2 unpackTexels(uint pair) { return vec2(pair & 0xffffu, pair >> 16); }

// Row is a LightmapPlace.
LightmapTexel readLightmap(uvec4 row, vec2 uv, bool front) {
    vec2 size = vec2(textureSize(LIGHTMAP, 0)), plane = vec2(size.x, size.y / 3.0);
    vec2 at = clamp(uv * unpackTexels(row.x) + unpackTexels(front ? row.y : row.z), vec2(0.5), plane - 0.501);
    // Light has an exponent, so it is filtered by hand.
    ivec2 first = ivec2(at - 0.5);
    vec2 share = at - 0.5 - vec2(first);
    vec3 light = mix(
        mix(decodeLight(texelFetch(LIGHTMAP, first, 0)), decodeLight(texelFetch(LIGHTMAP, first + ivec2(1, 0), 0)), share.x),
        mix(decodeLight(texelFetch(LIGHTMAP, first + ivec2(0, 1), 0)), decodeLight(texelFetch(LIGHTMAP, first + 1, 0)), share.x), share.y);
    vec3 lean = (textureLod(LIGHTMAP, (at + vec2(0.0, plane.y)) / size, 0.0).xyz * 255.0 - 128.0) / 64.0;
    return LightmapTexel(light * bakedLevels[row.w].scale, lean, textureLod(LIGHTMAP, (at + vec2(0.0, 2.0 * plane.y)) / size, 0.0));
}

// Marks a surface as baked, and returns the radiance that it reflects of the lightmap's light, unless its level is stale.
vec3 takeLightmap(inout Surface s, uint place, Interpolants v) {
    uvec4 row = BakedRows(frame.lightmapPlaces).at[place - 1u];
    if (bakedLevels[row.w].lightmap == 0u) return vec3(0.0);
    LightmapTexel t = readLightmap(row, v.at.uv.zw, v.front);
    vec3 bump = (s.model == MODEL_CLEAR_COAT ? normalUnderCoat(s) : s.normal) - direction(v.front ? v.normal : -v.normal);
    vec3 light = t.light * max(1.0 + dot(t.lean, asBaked(row.w, bump)), 0.0) * s.ao;
    s.irradiance = PI * luminance(light) * preExposure();
    s.shadows = withTag(t.shadows, bakedLevels[row.w].tag);
    s.mask |= t.shadows == vec4(1.0) ? BAKED : BAKED | HAS_SHADOWS;
    if (s.model == MODEL_FOLIAGE) light += s.custom.rgb * readLightmap(row, v.at.uv.zw, !v.front).light * s.ao;
    return bakedAlbedo(s) * light;
}
