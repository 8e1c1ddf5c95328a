// What lamps.comp hands to lamp_rays.comp. It follows receiver.glsl.
#include "tiles.glsl"

// A lamp that a pixel sends a ray to. The image has a layer for each ray, and the first with no light ends a pixel's.
struct Pick {
    uint lamp;
    bool forAllFour;
    float within; // Where in the lamp's chance the ray's number fell, from 0 to 1.
    vec3 light;   // The share of the pixel's that the ray stands for.
};

uvec4 packPick(Pick p) { return uvec4(p.lamp | uint(p.forAllFour) << 15 | min(uint(p.within * 65536.0), 65535u) << 16, packSharedExponent(p.light), 0u, 0u); }
Pick unpackPick(uvec4 w) { return Pick(w.x & 0x7fffu, (w.x & 0x8000u) != 0u, (float(w.x >> 16) + 0.5) / 65536.0, unpackSharedExponent(w.y)); }

LampPoint pointOf(Pick p, ivec2 pixel, uint ray) { return sampleLamp(lights[p.lamp], receiver.p, vec2(p.within, fract(ditherAt(pixel).y + 0.618 * float(ray)))); }

// Each quarter of a tile's threads takes the pixels of like dither, whose rays then go to the same few lamps.
ivec2 pixelInTile(uint quarter, uint thread) {
    ivec2 block = ivec2(thread & 3u, thread >> 2 & 3u), digit = ivec2(thread >> 4 ^ thread >> 5, thread >> 4) & 1;
    return 4 * block + 2 * digit + ivec2(quarter & 1u, quarter >> 1);
}

// Each tile has SEEN_WORDS, with a bit for each lamp whose light has reached it.
uint wordOf(uint lamp) { return lights[lamp].caster / 32u % SEEN_WORDS; }
uint bitOf(uint lamp) { return 1u << lights[lamp].caster % 32u; }
