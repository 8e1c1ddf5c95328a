// The gather has a texel for one pixel in each square of cache.stride. Its images are
//
//   light: the pre-exposed mean radiance that the surface sees, and its SSAO;
//   lean:  how that light's luminance changes as the normal tilts, and the standard error of the light;
//   guide: the surface.
#include "color.glsl"
#include "frame.glsl"
#include "types.glsl"

struct Guide {
    float distance; // 0 where nothing is gathered.
    vec3 normal, plane;
};

uvec4 packGuide(Guide g) { return uvec4(floatBitsToUint(g.distance), packSnorm4x8(vec4(encodeOctahedral(g.normal), encodeOctahedral(g.plane))), 0u, 0u); }

Guide fetchGuide(usampler2D guides, ivec2 texel) {
    uvec2 bits = texelFetch(guides, texel, 0).xy;
    vec4 normals = unpackSnorm4x8(bits.y);
    return Guide(uintBitsToFloat(bits.x), decodeOctahedral(normals.xy), decodeOctahedral(normals.zw));
}

ivec2 gatherSize(ivec2 sceneSize, int stride) { return (sceneSize + stride - 1) / stride; }
ivec2 pixelOf(ivec2 texel, int stride) { return min(texel * stride + (stride - 1) / 2, frame.sceneSize - 1); }
bool inGrid(ivec2 texel, ivec2 size) { return all(lessThan(uvec2(texel), uvec2(size))); }

// Another texel of the same 2×2. A sample's alpha names the one whose ray stands in for its own, or is 0.
ivec2 partnerOf(ivec2 texel, uint bits) { return texel ^ ivec2(bits & 1u, bits >> 1); }

// Where a point of the scene's image is, in texels whose centres are whole.
vec2 gatherPoint(vec2 point, int stride) { return (point - 0.5 - float((stride - 1) / 2)) / float(stride); }

// How alike in their light two points are, from 0 to 1. The offset and the plane are in view space.
float sameSurface(vec3 offset, vec3 plane, float slack, float cosine) {
    return saturate(2.0 - abs(dot(offset, plane)) / (0.1 * length(offset) + slack)) * saturate(2.5 * cosine - 1.1);
}

// Signed numbers, rounded as forHalf does.
vec3 forSignedHalf(vec3 v) { return forHalf(abs(v)) * mix(vec3(1.0), vec3(-1.0), lessThan(v, vec3(0.0))); }

// Reads what trend.comp found at a place on the screen of some size.
float changeAt(sampler2D changes, vec2 uv, ivec2 sceneSize, int stride) {
    vec2 tiles = vec2(sceneSize) / float(stride * TREND_TILE);
    return textureLod(changes, clamp(uv * tiles, vec2(0.5), ceil(tiles) - 0.5) / vec2(textureSize(changes, 0)), 0.0).r;
}

// The frames that a mean may remember while the light changes by some share.
float memoryDuring(float change) { return max(0.35 / max(change, 1e-6), mix(1.5, 1.0, smoothstep(0.7, 0.95, change))); }

// The change where a cell is on the screen, or where its light may be felt, which is anywhere.
float changeForCell(sampler2D changes, uint slot, vec4 clip, ivec2 sceneSize, int stride, uint clock) {
    vec2 anywhere = whiteNoise(uvec2(slot, 0u), clock), own = clip.w > 0.0 ? saturate(clip.xy / clip.w * 0.5 + 0.5) : anywhere;
    return max(changeAt(changes, own, sceneSize, stride), changeAt(changes, anywhere, sceneSize, stride));
}
