// Decodes and changes the G-buffer. The arguments a, b, c and f are texels of those targets, as a
// sampler2D gives them, from a pixel that is not sky. docs/reference/gbuffer.md has the layout.
#ifndef KEEL_GBUFFER_GLSL
#define KEEL_GBUFFER_GLSL
#include "color.glsl"

const uint KEEL_UNLIT = 0u, KEEL_DEFAULT_LIT = 1u, KEEL_SUBSURFACE = 2u, KEEL_CLEAR_COAT = 4u, KEEL_FOLIAGE = 6u, KEEL_HAIR = 7u;

// The mask says which of D, E and F the pixel wrote, and whether its indirect light is baked.
const uint KEEL_HAS_CUSTOM = 1u, KEEL_HAS_SHADOWS = 2u, KEEL_HAS_VELOCITY = 4u, KEEL_BAKED = 8u;

struct KeelPixel {
    uint model, mask;
    vec3 normal;                         // In the world.
    vec3 baseColor;
    float metallic, specular, roughness; // Hair has none of these, and gives zeros.
    float ao;                            // The material's own. It is 1 where light is baked.
};

uint keelByte(float channel) { return uint(channel * 255.0 + 0.5); }
bool keelIsHair(vec4 a) { return a.a > 1.0 / 6.0; }

vec3 keelNormal(vec4 a) { return normalize(a.xyz * 2.0 - 1.0); }
uint keelModel(vec4 a, vec4 b) { return keelIsHair(a) ? KEEL_HAIR : keelByte(b.a) & 7u; }
uint keelMask(vec4 a, vec4 b) { return keelIsHair(a) ? KEEL_HAS_CUSTOM | KEEL_HAS_SHADOWS | KEEL_HAS_VELOCITY : keelByte(b.a) >> 4; }

KeelPixel keelDecodePixel(vec4 a, vec4 b, vec4 c) {
    KeelPixel s = KeelPixel(keelModel(a, b), keelMask(a, b), keelNormal(a), keelDecodeSRGB(c.rgb), 0.0, 0.0, 0.0, b.b);
    if (keelIsHair(a)) return s;
    s.metallic = float(keelByte(b.r) >> 1) / 127.0, s.specular = b.g, s.roughness = b.b;
    s.ao = (s.mask & KEEL_BAKED) != 0u ? 1.0 : c.a;
    return s;
}

// How far a pixel with KEEL_HAS_VELOCITY has come since the last frame, in screens.
// For any other, there is keelCameraMotion.
vec2 keelVelocity(vec4 f) {
    vec2 root = (floor(f.rg * 65535.0 + 0.5) - 32767.0) / 32767.0;
    return root * abs(root);
}

// An image2D of B, C, D or E has red and blue swapped: call this after a load, and before a store.
vec4 keelSwapRedBlue(vec4 texel) { return texel.bgra; }

// Puts values exactly on their codes, because hardware may round a store either way.
vec3 keelQuantize(vec3 x, float top) { return floor(clamp(x, 0.0, 1.0) * top + 0.5) / top; }

// These return the texel with one thing changed. Hair's B is left as it is.
vec4 keelWithNormal(vec4 a, vec3 normal) { return vec4(keelQuantize(normal * 0.5 + 0.5, 1023.0), a.a); }
vec4 keelWithBaseColor(vec4 c, vec3 color) { return vec4(keelQuantize(keelEncodeSRGB(color), 255.0), c.a); }
vec4 keelWithRoughness(vec4 a, vec4 b, float roughness) { return keelIsHair(a) ? b : vec4(b.rg, keelQuantize(vec3(roughness), 255.0).x, b.a); }

#endif
