// Turns interpolated attributes into a surface. It takes their derivatives as arguments and uses
// no fragment input, so that any kind of shader can call it.
#ifndef MATERIAL_GLSL
#define MATERIAL_GLSL
#include "frame.glsl"
#include "gbuffer.glsl"
#include "mip_requests.glsl"
#include "scene.glsl"

// Package gpu sets it where the device's own anisotropic filter cannot be used.
layout(constant_id = 101) const bool FILTER_BY_HAND = false;
// Set for the many materials that have only PLAIN_MAPS, untransformed, and are of metallic and roughness.
layout(constant_id = PLAIN_CONSTANT) const bool PLAIN = false;

// Both sets of texture coordinates, and how they change from pixel to pixel.
struct Coordinates {
    vec4 uv, dx, dy;
};

struct Interpolants {
    Coordinates at;
    vec4 color;
    vec3 position, normal; // In the world. Directions may have any length.
    vec4 tangent;
    bool front;
    uint instance;
};

bool hasFlag(uint m, int flag) { return (materials.at[m].flags & flag) != 0u; }
bool hasMap(uint m, int map) { return (!PLAIN || (PLAIN_MAPS >> map & 1) != 0) && materials.at[m].textures[map] != 0u; }
bool isTransformed(uint m, int map) { return !PLAIN && (materials.at[m].transformed >> map & 1u) != 0u; }

// Averages taps along the long axis of a pixel's footprint. Several share the two mips out among them, and so read only one each.
vec4 filterByHand(uint index, vec2 uv, vec2 dx, vec2 dy) {
    vec2 size = vec2(textureSize(textureAt(index), 0)), texels = vec2(length(dx * size), length(dy * size));
    float longer = max(texels.x, texels.y);
    float taps = clamp(floor(longer / max(min(texels.x, texels.y), 1.0) + 0.5), 1.0, frame.anisotropy), level = log2(max(longer / taps, 1.0));
    vec2 stride = (texels.x > texels.y ? dx : dy) / taps;
    vec4 sum = vec4(0.0);
    for (float i = 0.0; i < taps; i++) {
        float own = taps > 1.0 ? floor(level * (i + 1.0) + 0.5) - floor(level * i + 0.5) : level;
        sum += textureLod(textureAt(index), uv + stride * (i + 0.5 - 0.5 * taps), own);
    }
    return sum / taps;
}

// A map's own coordinates, and their two derivatives.
mat3x2 mapCoordinates(uint m, int map, Coordinates at) {
    mat3x2 c = mat3x2(at.uv.xy, at.dx.xy, at.dy.xy);
    if (isTransformed(m, map)) {
        if (materials.at[m].transforms[map].set == 1u) c = mat3x2(at.uv.zw, at.dx.zw, at.dy.zw);
        MapTransform t = materials.at[m].transforms[map];
        c = mat2(t.u.x, t.v.x, t.u.y, t.v.y) * c;
        c[0] += vec2(t.u.z, t.v.z);
    }
    return c;
}

void requestMap(uint m, int map, Coordinates at) {
    if (!hasMap(m, map)) return;
    mat3x2 c = mapCoordinates(m, map, at);
#ifdef MAPS_BY_FOOTPRINT
    c[2] = c[1];
#endif
    requestMip(materials.at[m].textures[map], c[1], c[2]);
}

// Has the mips streamed in that a seen point's maps need.
void requestMaps(uint m, Interpolants v) {
    if (!STREAMED_TEXTURES) return;
    for (uint map = firstCountedMap(v.position); map < MAPS; map += frame.mipPeriod) requestMap(m, int(map), v.at);
}

vec4 readTexture(uint index, mat3x2 c) {
#ifdef MAPS_BY_FOOTPRINT // A ray has one width, which is the length of dx.
    return textureLod(textureAt(index), c[0], log2(max(length(c[1] * vec2(textureSize(textureAt(index), 0))), 1e-3)));
#else
    return FILTER_BY_HAND ? filterByHand(index, c[0], c[1], c[2]) : textureGrad(textureAt(index), c[0], c[1], c[2]);
#endif
}

// An absent map reads as white.
vec4 readMap(uint m, int map, Coordinates at) { return hasMap(m, map) ? readTexture(materials.at[m].textures[map], mapCoordinates(m, map, at)) : vec4(1.0); }

// A cut-out's is read unfiltered, as rays read it, so its holes are sampled as geometry is. A test of
// filtered alpha would lose thin twigs and close small holes, however the mips were made.
float evaluateAlpha(uint m, Interpolants v) {
    if (!hasFlag(m, MATERIAL_BLENDED)) v.at.dx = v.at.dy = vec4(0.0);
    return materials.at[m].baseColor.a * v.color.a * readMap(m, MAP_BASE_COLOR, v.at).a;
}

vec4 evaluateBaseColor(uint m, Interpolants v) {
    vec4 base = materials.at[m].baseColor * v.color * vec4(tintOf(v.instance), 1.0) * readMap(m, MAP_BASE_COLOR, v.at);
    if (!hasFlag(m, MATERIAL_BLENDED) && materials.at[m].alphaCutoff > 0.0) base.a = evaluateAlpha(m, v);
    return base;
}

// The share of a pixel that a surface covers, given its base colour's alpha.
float coverageOf(uint m, float alpha) { return hasFlag(m, MATERIAL_BLENDED) ? saturate(alpha) : step(materials.at[m].alphaCutoff, alpha); }

// The alpha under which a surface is left out of the G-buffer. Blending would corrupt packed bits,
// so coverage is dithered, and TAA resolves it.
float ditheredCutoff(vec2 point) { return max(gradientNoise(point, frame.sequence), 1e-3); }
float cutoffAt(uint m, vec2 point) { return hasFlag(m, MATERIAL_BLENDED) ? ditheredCutoff(point) : materials.at[m].alphaCutoff; }

// The tangent and bitangent that a map's transformed coordinates would have, in the mesh's own.
// The bitangent points against V.
mat2 toMeshTangents(MapTransform t) {
    float handedness = t.u.x * t.v.y < t.u.y * t.v.x ? -1.0 : 1.0;
    vec2 tangent = handedness * vec2(t.v.y, t.v.x);
    tangent = tangent == vec2(0.0) ? vec2(1.0, 0.0) : normalize(tangent);
    return mat2(tangent, handedness * vec2(-tangent.y, tangent.x));
}

// Returns the normal, and in w the variance of the detail that the mip being read has lost.
vec4 evaluateNormal(uint m, int map, float scale, Interpolants v) {
    vec4 n = vec4(direction(v.normal), 0.0);
    if (hasMap(m, map)) {
        vec4 texel = readMap(m, map, v.at);
        vec3 t = direction(v.tangent.xyz - n.xyz * dot(n.xyz, v.tangent.xyz)), local = texel.xyz * 2.0 - 1.0;
        if (isTransformed(m, map)) local.xy = toMeshTangents(materials.at[m].transforms[map]) * local.xy;
        n.xyz = direction(mat3(t * scale, cross(n.xyz, t) * sign(v.tangent.w) * scale, n.xyz) * local);
        n.w = enabled(FEATURE_SPECULAR_AA) ? square(texel.a * scale) : 0.0;
    }
    return v.front ? n : vec4(-n.xyz, n.w);
}

// The roughness of a lobe that is as wide as the given one blurred by the normals' variance (Toksvig).
float compositeRoughness(float roughness, float variance) {
    float q = square(square(roughness)), b = 2.0 * variance * (q - 1.0);
    return sqrt(sqrt((b - q) / (b - 1.0)));
}

// Finds the metal and dielectric whose mix has the given diffuse and specular colours.
void fromSpecularColor(inout Surface s, vec3 specular) {
    const float f0 = 0.04;
    vec3 diffuse = s.baseColor * (1.0 - largest(specular)) / (1.0 - f0);
    float reflected = luminance(specular);
    float b = luminance(diffuse) + reflected - 2.0 * f0, c = f0 - reflected;
    s.metallic = c >= 0.0 ? 0.0 : saturate((sqrt(b * b - 4.0 * f0 * c) - b) / (2.0 * f0));
    vec3 asDielectric = diffuse / max(1.0 - s.metallic, 1e-4);
    vec3 asMetal = (specular - f0 * (1.0 - s.metallic)) / max(s.metallic, 1e-4);
    s.baseColor = saturate(mix(asDielectric, asMetal, s.metallic * s.metallic));
    s.specular = sqrt(min(reflected, f0) / 0.16);
}

void evaluateReflectance(inout Surface s, uint m, Coordinates at) {
    vec4 specular = vec4(materials.at[m].specularColor, 1.0) * readMap(m, MAP_SPECULAR_COLOR, at);
    if (!PLAIN && hasFlag(m, MATERIAL_SPECULAR_GLOSSINESS)) {
        s.roughness = 1.0 - (1.0 - materials.at[m].roughness) * specular.a;
        fromSpecularColor(s, specular.rgb);
        return;
    }
    vec4 metallicRoughness = readMap(m, MAP_METALLIC_ROUGHNESS, at);
    s.metallic = materials.at[m].metallic * metallicRoughness.b;
    s.roughness = materials.at[m].roughness * metallicRoughness.g;
    float f0 = min(luminance(specular.rgb), 1.0) * materials.at[m].specular * readMap(m, MAP_SPECULAR, at).a;
    s.specular = sqrt(f0 / 0.16);
}

void evaluateCoat(inout Surface s, uint m, Interpolants v) {
    vec4 n = evaluateNormal(m, MAP_COAT_NORMAL, materials.at[m].coatNormalScale, v);
    float roughness = materials.at[m].coatRoughness * readMap(m, MAP_COAT_ROUGHNESS, v.at).g;
    s.custom = packCoat(materials.at[m].coat * readMap(m, MAP_COAT, v.at).r, compositeRoughness(saturate(roughness), n.w), n.xyz, s.normal);
    s.normal = n.xyz;
}

Strand evaluateStrand(uint m, Interpolants v) {
    vec3 alongV = direction(cross(v.tangent.xyz, v.normal) * v.tangent.w); // The bitangent points up the image.
    float shift = hasMap(m, MAP_HAIR_SHIFT) ? readMap(m, MAP_HAIR_SHIFT, v.at).r * 2.0 - 1.0 : 0.0;
    return Strand(alongV, materials.at[m].hairStrength, shift, materials.at[m].hairShape.xy, materials.at[m].hairShape.zw);
}

// Adds what the surface's model keeps in GBufferD, or falls back on the default model.
void evaluateCustomData(inout Surface s, uint m, Interpolants v) {
    if (s.model == MODEL_CLEAR_COAT) evaluateCoat(s, m, v);
    else if (s.model != MODEL_DEFAULT && enabled(FEATURE_SUBSURFACE)) s.custom = vec4(materials.at[m].scatterColor, materials.at[m].scatterCode);
    else s.model = MODEL_DEFAULT;
    if (s.model != MODEL_DEFAULT) s.mask |= HAS_CUSTOM;
    if (!PLAIN && hasFlag(m, MATERIAL_LOBES)) s.mask |= HAS_LOBES;
}

// The direction in which a surface is rougher, and in w by how much.
vec4 evaluateAnisotropy(uint m, Interpolants v) {
    vec3 local = vec3(1.0, 0.0, 1.0), n = direction(v.normal), t = direction(v.tangent.xyz - n * dot(n, v.tangent.xyz));
    if (hasMap(m, MAP_ANISOTROPY)) local = readMap(m, MAP_ANISOTROPY, v.at).rgb * vec3(2.0, 2.0, 1.0) - vec3(1.0, 1.0, 0.0);
    vec2 turn = materials.at[m].anisotropyTurn, along = mat2(turn, -turn.y, turn.x) * local.xy;
    if (isTransformed(m, MAP_ANISOTROPY)) along = toMeshTangents(materials.at[m].transforms[MAP_ANISOTROPY]) * along;
    return vec4(direction(t * along.x + cross(n, t) * sign(v.tangent.w) * along.y), materials.at[m].anisotropy * local.z);
}

vec4 evaluateDiffuseTransmission(uint m, Coordinates at) {
    return materials.at[m].diffuseTransmission * vec4(readMap(m, MAP_DIFFUSE_TRANSMISSION_COLOR, at).rgb, readMap(m, MAP_DIFFUSE_TRANSMISSION, at).a);
}

// For a material with MATERIAL_LOBES. Metres is the length of the mesh's unit, or 0 to leave out what its volume absorbs.
Lobes evaluateLobes(uint m, Interpolants v, float metres) {
    Lobes o = noLobes();
    vec4 stretch = evaluateAnisotropy(m, v), film = materials.at[m].film;
    o.tangent = stretch.xyz, o.anisotropy = stretch.w, o.front = v.front, o.solid = v.front && materials.at[m].thickness > 0.0;
    if (hasFlag(m, MATERIAL_SPECULAR_COLOR)) {
        vec3 f0 = saturate(materials.at[m].specularColor * readMap(m, MAP_SPECULAR_COLOR, v.at).rgb);
        o.specular = vec4(f0, 1.0) * saturate(materials.at[m].specular * readMap(m, MAP_SPECULAR, v.at).a);
    }
    o.sheen = vec4(materials.at[m].sheenColor * readMap(m, MAP_SHEEN_COLOR, v.at).rgb, materials.at[m].sheenRoughness * readMap(m, MAP_SHEEN_ROUGHNESS, v.at).a);
    o.film = vec3(film.x * readMap(m, MAP_FILM, v.at).r, film.y, mix(film.z, film.w, readMap(m, MAP_FILM_THICKNESS, v.at).g));
    o.transmission = evaluateDiffuseTransmission(m, v.at);
    if (metres > 0.0 && o.transmission.a > 0.0) o.transmission.rgb *= exp(-materials.at[m].absorption * materials.at[m].thickness * readMap(m, MAP_THICKNESS, v.at).g * metres);
    if (enabled(FEATURE_SUBSURFACE) && materials.at[m].scattering != MODEL_DEFAULT) o.scatter = vec4(materials.at[m].scatterColor, materials.at[m].scatterCode);
    return o;
}

// model is the material's own; a caller that knows it as a constant gets a shorter shader.
// Emission is in cd/m², and leaves out an unlit surface's colour. Its lobes are left to evaluateLobes.
Surface evaluateMaterial(uint m, uint model, Interpolants v, vec3 baseColor, out vec3 emission) {
    requestMaps(m, v);
    Surface s = blankSurface();
    vec4 normal = evaluateNormal(m, MAP_NORMAL, materials.at[m].normalScale, v);
    s.baseColor = baseColor;
    s.normal = normal.xyz;
    emission = materials.at[m].emissive * readMap(m, MAP_EMISSIVE, v.at).rgb;
    if (model == MODEL_UNLIT || !enabled(FEATURE_LIGHTING)) return s;
    s.model = model;
    s.ao = mix(1.0, readMap(m, MAP_OCCLUSION, v.at).r, materials.at[m].occlusionStrength);
    if (model == MODEL_HAIR) {
        s.strand = evaluateStrand(m, v);
        return s;
    }
    evaluateReflectance(s, m, v.at);
    s.roughness = compositeRoughness(saturate(s.roughness), normal.w);
    evaluateCustomData(s, m, v);
    return s;
}

#ifdef CUSTOM_SURFACE
#include "custom_surface.glsl"
#endif

// Where a pixel spans many texels of a cut-out, each pixel takes its own sequence of points in them for TAA, or
// a mesh of wires would beat against the pixels. The offset is in the derivatives, which span half a pixel.
vec2 cutoutOffset(mat3x2 c, vec2 mapSize, vec2 point) {
    vec2 texels = vec2(length(c[1] * mapSize), length(c[2] * mapSize));
    vec2 offset = fract(whiteNoise(uvec2(point), 0u) + vec2(0.56984, 0.75488) * float(frame.sequence & 1023u)) * 2.0 - 1.0;
    return offset * saturate(0.5 * texels - 0.5);
}

vec2 baseColorMapSize(uint m) { return vec2(textureSize(textureAt(materials.at[m].textures[MAP_BASE_COLOR]), 0)); }

// Whether the camera sees through a point.
bool isHole(uint m, Interpolants v, vec2 point) {
    if (frame.sequence != 0u && !hasFlag(m, MATERIAL_BLENDED) && hasMap(m, MAP_BASE_COLOR)) {
        v.at.uv += mat2x4(v.at.dx, v.at.dy) * cutoutOffset(mapCoordinates(m, MAP_BASE_COLOR, v.at), baseColorMapSize(m), point);
    }
    return evaluateAlpha(m, v) < cutoffAt(m, point);
}

#endif
