// Turns interpolated attributes into a surface. It takes their derivatives as arguments and uses
// no fragment input, so that any kind of shader can call it. Bindings 6 and on are its own.
#include "frame.glsl"
#include "gbuffer.glsl"

// Set where the device's own anisotropic filter cannot be used.
layout(constant_id = 3) const bool FILTER_BY_HAND = false;

layout(binding = 6) readonly buffer Materials { Material materials[]; };
layout(binding = 7 + MAP_BASE_COLOR) uniform sampler2D baseColorMap;
layout(binding = 7 + MAP_METALLIC_ROUGHNESS) uniform sampler2D metallicRoughnessMap;
layout(binding = 7 + MAP_NORMAL) uniform sampler2D normalMap;
layout(binding = 7 + MAP_OCCLUSION) uniform sampler2D occlusionMap;
layout(binding = 7 + MAP_EMISSIVE) uniform sampler2D emissiveMap;
layout(binding = 7 + MAP_SPECULAR) uniform sampler2D specularMap;
layout(binding = 7 + MAP_SPECULAR_COLOR) uniform sampler2D specularColorMap;

// Both sets of texture coordinates, and how they change from pixel to pixel.
struct Coordinates {
    vec4 uv, dx, dy;
};

struct Interpolants {
    Coordinates at;
    vec3 normal;
    vec4 tangent;
    bool front;
};

bool hasFlag(uint m, int flag) { return (materials[m].flags & flag) != 0u; }
bool hasMap(uint m, int map) { return (materials[m].present >> map & 1u) != 0u; }

// Averages trilinear taps along the long axis of a pixel's footprint.
vec4 filterByHand(sampler2D image, vec2 uv, vec2 dx, vec2 dy) {
    vec2 size = vec2(textureSize(image, 0)), texels = vec2(length(dx * size), length(dy * size));
    float longer = max(texels.x, texels.y);
    float taps = clamp(floor(longer / max(min(texels.x, texels.y), 1.0) + 0.5), 1.0, frame.anisotropy);
    vec2 axis = texels.x > texels.y ? dx : dy;
    vec4 sum = vec4(0.0);
    for (float i = 0.5; i < taps; i++) sum += textureLod(image, uv + axis * (i / taps - 0.5), log2(max(longer / taps, 1e-3)));
    return sum / taps;
}

// An absent map reads as white.
vec4 readMap(sampler2D image, uint m, int map, Coordinates at) {
    if (!hasMap(m, map)) return vec4(1.0);
    mat3x2 c = mat3x2(at.uv.xy, at.dx.xy, at.dy.xy);
    if ((materials[m].transformed >> map & 1u) != 0u) {
        MapTransform t = materials[m].transforms[map];
        if (t.set == 1u) c = mat3x2(at.uv.zw, at.dx.zw, at.dy.zw);
        c = mat2(t.u.x, t.v.x, t.u.y, t.v.y) * c;
        c[0] += vec2(t.u.z, t.v.z);
    }
    return FILTER_BY_HAND ? filterByHand(image, c[0], c[1], c[2]) : textureGrad(image, c[0], c[1], c[2]);
}

vec4 evaluateBaseColor(uint m, Coordinates at, vec4 vertexColor) {
    return materials[m].baseColor * vertexColor * readMap(baseColorMap, m, MAP_BASE_COLOR, at);
}

vec3 evaluateNormal(uint m, Interpolants v) {
    vec3 n = direction(v.normal);
    if (hasMap(m, MAP_NORMAL)) {
        vec3 bump = readMap(normalMap, m, MAP_NORMAL, v.at).xyz * 2.0 - 1.0;
        bump.xy *= materials[m].normalScale;
        vec3 t = direction(v.tangent.xyz - n * dot(n, v.tangent.xyz));
        n = direction(mat3(t, cross(n, t) * sign(v.tangent.w), n) * bump);
    }
    return v.front ? n : -n;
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

// Emission is in cd/m².
Surface evaluateMaterial(uint m, Interpolants v, vec3 baseColor, out vec3 emission) {
    Surface s = blankSurface();
    s.baseColor = baseColor;
    s.normal = evaluateNormal(m, v);
    if (hasFlag(m, MATERIAL_UNLIT)) {
        emission = baseColor;
        return s;
    }
    s.model = MODEL_DEFAULT;
    emission = materials[m].emissive * readMap(emissiveMap, m, MAP_EMISSIVE, v.at).rgb;
    s.ao = mix(1.0, readMap(occlusionMap, m, MAP_OCCLUSION, v.at).r, materials[m].occlusionStrength);

    vec4 specular = vec4(materials[m].specularColor, 1.0) * readMap(specularColorMap, m, MAP_SPECULAR_COLOR, v.at);
    if (hasFlag(m, MATERIAL_SPECULAR_GLOSSINESS)) {
        s.roughness = 1.0 - (1.0 - materials[m].roughness) * specular.a;
        fromSpecularColor(s, specular.rgb);
        return s;
    }
    vec4 metallicRoughness = readMap(metallicRoughnessMap, m, MAP_METALLIC_ROUGHNESS, v.at);
    s.metallic = materials[m].metallic * metallicRoughness.b;
    s.roughness = materials[m].roughness * metallicRoughness.g;
    float f0 = min(luminance(specular.rgb), 1.0) * materials[m].specular * readMap(specularMap, m, MAP_SPECULAR, v.at).a;
    s.specular = sqrt(f0 / 0.16);
    return s;
}
