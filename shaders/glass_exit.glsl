// Where a ray through a solid of glass has come to. It follows layers.glsl.

// The offset of glass through which a ray has met what the screen does not show.
const float OFF_SCREEN = 32768.0;

struct GlassExit {
    vec2 offset; // These two are as a layer has them.
    float blur;
    float inside; // The metres that it went in the glass.
    bool left;    // Otherwise it met something there.
};

// The length leads its word, so that the word is never a NaN or a denormal.
vec3 packExit(GlassExit e) { return vec3(e.offset, uintBitsToFloat(packHalf2x16(vec2(e.blur, clamp(e.inside, 1e-4, 1e4) * (e.left ? 1.0 : -1.0))))); }

GlassExit unpackExit(vec3 texel) {
    vec2 halves = unpackHalf2x16(floatBitsToUint(texel.z));
    return GlassExit(texel.xy, halves.x, abs(halves.y), halves.y > 0.0);
}
