// The G-buffer's packing. Package gbuffer has the same in Go, and docs/reference/gbuffer.md has the table.
#ifndef GBUFFER_GLSL
#define GBUFFER_GLSL
#include "color.glsl"
#include "lobes.glsl"

const uint MODEL_UNLIT = 0u, MODEL_DEFAULT = 1u, MODEL_SUBSURFACE = 2u, MODEL_CLEAR_COAT = 4u, MODEL_FOLIAGE = 6u, MODEL_HAIR = 7u;
const uint HAS_CUSTOM = 1u, HAS_SHADOWS = 2u, HAS_VELOCITY = 4u, BAKED = 8u;
const uint HAS_LOBES = 16u; // The pixel wrote GBufferG. This is stored as 8 added to its model.

struct Strand {
    vec3 tangent;
    vec3 strength; // Of the primary, secondary and tertiary lobes.
    float shift;   // -1 to 1.
    vec2 width;    // Of the first two lobes, in degrees.
    vec2 offset;
};

struct Surface {
    uint model, mask;
    vec3 normal, baseColor;
    float metallic, roughness;
    float specular; // A dielectric's reflectance is 0.16 specular².
    bool castsContactShadow;
    float ao, irradiance;
    vec4 custom, shadows;
    vec2 velocity;
    Strand strand;
    Lobes lobes;
};

// One pixel of the targets A to F, as a shader writes and reads them.
struct Texel {
    vec4 a, b, c, d, e;
    vec2 f;
};

Surface blankSurface() {
    return Surface(MODEL_UNLIT, 0u, vec3(0.0), vec3(0.0), 0.0, 0.0, 0.0, false, 1.0, 0.0, vec4(0.0), vec4(1.0), vec2(0.0),
        Strand(vec3(0.0), vec3(0.0), 0.0, vec2(0.0), vec2(0.0)), noLobes());
}

bool hasLobes(Surface s) { return LOBES && (s.mask & HAS_LOBES) != 0u; }

// What skin or a leaf keeps in GBufferD, unless a coat has taken that.
vec4 scatterOf(Surface s) { return LOBES && s.model == MODEL_CLEAR_COAT ? s.lobes.scatter : s.custom; }

// The model that a surface would have without its coat.
uint scatteringOf(Surface s) {
    if (!LOBES || s.model != MODEL_CLEAR_COAT) return s.model;
    return s.lobes.scatter.a > 0.0 ? MODEL_SUBSURFACE : s.lobes.scatter != vec4(0.0) ? MODEL_FOLIAGE : MODEL_DEFAULT;
}

void removeScattering(inout Surface s) { s.model = s.model == MODEL_CLEAR_COAT ? s.model : MODEL_DEFAULT, s.lobes.scatter = vec4(0.0); }

// Whether light from behind shows on it.
bool isBacklit(Surface s) { return scatteringOf(s) == MODEL_FOLIAGE || LOBES && s.lobes.transmission.a > 0.0; }

// Values are put exactly on their codes here, because hardware may round a store either way.
#define quantize(x, top) floor(saturate(x) * top + 0.5)
#define toByte(x) (quantize(x, 255.0) / 255.0)

uint byteOf(float channel) { return uint(channel * 255.0 + 0.5); }
float withFlag(float code, bool flag) { return (2.0 * code + float(flag)) / 255.0; }

const float IRRADIANCE_BIAS = 1.0 / 256.0;

vec2 foldTangent(vec3 t) {
    t /= abs(t.x) + abs(t.y) + abs(t.z);
    return vec2(t.x + t.y, t.x - t.y) * 0.5 + 0.5;
}

vec3 unfoldTangent(vec2 e, bool below) {
    vec2 xy = vec2(e.x + e.y - 1.0, e.x - e.y);
    float z = 1.0 - abs(xy.x) - abs(xy.y);
    return normalize(vec3(xy, below ? -z : z));
}

Texel packSurface(Surface s) {
    Texel t;
    t.a = vec4(quantize(s.normal * 0.5 + 0.5, 1023.0) / 1023.0, 0.0);
    t.c = toByte(vec4(encodeSRGB(s.baseColor), s.ao));
    t.f = quantize(sign(s.velocity) * sqrt(abs(s.velocity)) * 0.5 + 0.5, 65534.0) / 65535.0;
    if (s.model == MODEL_HAIR) {
        Strand h = s.strand;
        t.a.a = 1.0 / 3.0;
        t.b = toByte(vec4(h.strength.xy, s.ao, h.strength.z));
        t.d = vec4(toByte(foldTangent(h.tangent)), withFlag(quantize(h.shift * 0.5 + 0.5, 126.0), h.tangent.z < 0.0), 0.0);
        t.e = toByte(vec4((h.width - 1.0) / 31.0, h.offset / 32.0 + 0.5).xzyw);
        return t;
    }
    t.b = vec4(withFlag(quantize(s.metallic, 127.0), s.castsContactShadow), toByte(vec2(s.specular, s.roughness)), float(s.model | (s.mask & HAS_LOBES) >> 1 | (s.mask & 15u) << 4) / 255.0);
    if ((s.mask & BAKED) != 0u) t.c.a = toByte(log2(max(s.irradiance, 0.0) + IRRADIANCE_BIAS) / 16.0 + 0.5);
    t.d = toByte(s.custom);
    t.e = toByte(s.shadows);
    return t;
}

// B to E are loaded, stored and drawn to as RGBA8, which has red and blue swapped.
vec4 swapRedBlue(vec4 texel) { return texel.bgra; }

// These read single facts, for passes that need no whole surface.
bool isHair(vec4 a) { return a.a > 1.0 / 6.0; }
vec3 unpackNormal(vec4 a) { return normalize(a.xyz * 2.0 - 1.0); }
uint unpackModel(vec4 a, vec4 b) { return isHair(a) ? MODEL_HAIR : byteOf(b.a) & 7u; }
uint unpackMask(vec4 a, vec4 b) { return isHair(a) ? HAS_CUSTOM | HAS_SHADOWS | HAS_VELOCITY : byteOf(b.a) >> 4 | (byteOf(b.a) & 8u) << 1; }

vec2 unpackVelocity(vec2 f) {
    vec2 root = (floor(f * 65535.0 + 0.5) - 32767.0) / 32767.0;
    return root * abs(root);
}

// Under a clear coat, A holds the coat's normal. D holds the coat's strength and roughness, and
// the base's normal as an offset from that, which is exact where the two agree.
vec4 packCoat(float strength, float roughness, vec3 coatNormal, vec3 baseNormal) {
    vec3 asStored = unpackNormal(vec4(quantize(coatNormal * 0.5 + 0.5, 1023.0) / 1023.0, 0.0));
    return vec4(strength, roughness, ((baseNormal * basisAround(asStored)).xy + 1.0) * 127.0 / 255.0);
}

// The lobe of the outermost layer.
Gloss topGloss(Surface s) {
    return s.model == MODEL_CLEAR_COAT ? Gloss(s.normal, vec3(0.0), s.custom.g, 0.0) : Gloss(s.normal, s.lobes.tangent, s.roughness, s.lobes.anisotropy);
}

float topRoughness(Surface s) { return meanRoughness(topGloss(s)); }

vec3 normalUnderCoat(Surface s) {
    vec2 offset = s.custom.ba * 255.0 / 127.0 - 1.0;
    return normalize(basisAround(s.normal) * vec3(offset, sqrt(saturate(1.0 - dot(offset, offset)))));
}

// The share of baked light that a surface reflects. What is left goes into its specular lobes.
vec3 bakedAlbedo(Surface s) { return s.baseColor * (1.0 - s.metallic) * (1.0 - 0.16 * square(s.specular)); }

// The baked light that went into a pixel of SceneColor. Only its luminance is stored. Its hue is
// that of the pixel over the albedo, unless the pixel is too bright for that and so must also emit.
vec3 bakedLightIn(Surface s, vec3 sceneColor) {
    float light = s.irradiance / PI;
    vec3 hue = (sceneColor + 1e-3 * light) / (bakedAlbedo(s) + 1e-3);
    float share = light / max(luminance(hue), 1e-20);
    return mix(vec3(light), hue * share, smoothstep(0.7, 0.9, share));
}

// The targets that the mask says were not written may hold anything.
Surface unpackSurface(Texel t) {
    Surface s = blankSurface();
    s.model = unpackModel(t.a, t.b);
    s.mask = unpackMask(t.a, t.b);
    s.normal = unpackNormal(t.a);
    s.baseColor = decodeSRGB(t.c.rgb);
    if ((s.mask & HAS_VELOCITY) != 0u) s.velocity = unpackVelocity(t.f);
    if (isHair(t.a)) {
        uint shift = byteOf(t.d.b);
        s.ao = t.b.b;
        s.strand = Strand(unfoldTangent(t.d.rg, (shift & 1u) != 0u), t.b.rga, float(shift >> 1) / 63.0 - 1.0, 1.0 + 31.0 * t.e.xz, 32.0 * t.e.yw - 16.0);
        return s;
    }
    s.metallic = float(byteOf(t.b.r) >> 1) / 127.0;
    s.castsContactShadow = (byteOf(t.b.r) & 1u) != 0u;
    s.specular = t.b.g;
    s.roughness = t.b.b;
    if ((s.mask & BAKED) != 0u) s.irradiance = exp2(16.0 * t.c.a - 8.0) - IRRADIANCE_BIAS;
    else s.ao = t.c.a;
    if ((s.mask & HAS_CUSTOM) != 0u) s.custom = t.d;
    if ((s.mask & HAS_SHADOWS) != 0u) s.shadows = t.e;
    return s;
}

#endif
