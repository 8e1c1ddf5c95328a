// The edges and the depth of a triangle that the compute rasteriser has snapped to the screen.
#include "layout.glsl"

const int SUBPIXEL = 8, ONE = 1 << SUBPIXEL;

int64_t cross64(ivec2 a, ivec2 b) { return int64_t(a.x) * b.y - int64_t(a.y) * b.x; }

// 0 for a top or a left edge, which owns the centres that it passes through, and -1 for the others.
int tieBreak(ivec2 edge) { return edge.y < 0 || edge.y == 0 && edge.x > 0 ? 0 : -1; }

// Depth over a triangle, from its first corner.
struct DepthPlane {
    vec2 slope; // For each pixel.
    float low, high;
};

DepthPlane depthPlane(Strip t) {
    vec2 ab = vec2(t.b - t.a), ac = vec2(t.c - t.a);
    precise vec2 slope = ((t.zb - t.za) * vec2(ac.y, -ac.x) + (t.zc - t.za) * vec2(-ab.y, ab.x)) * (float(ONE) / float(cross64(t.b - t.a, t.c - t.a)));
    return DepthPlane(slope, t.za, max(t.zb, t.zc));
}

// In pixels. It is exact, and so is its sum with a few more.
vec2 offsetOf(Strip t, ivec2 pixel) { return vec2(pixel * ONE - t.a) / float(ONE); }

float depthAt(DepthPlane plane, vec2 offset) {
    precise float depth = plane.low + fma(plane.slope.x, offset.x, plane.slope.y * offset.y); // The same, whichever thread draws it.
    return clamp(depth, plane.low, plane.high);
}

float depthAt(Strip t, DepthPlane plane, ivec2 pixel) { return depthAt(plane, offsetOf(t, pixel)); }

// An edge's function at a pixel, which is not negative on its inner side. A step right adds -edge.y to it, and a step down edge.x.
int64_t edgeAt(ivec2 from, ivec2 to, ivec2 pixel) { return (cross64(to - from, pixel * ONE - from) + tieBreak(to - from)) >> SUBPIXEL; }

// A tile and its view in one word. The bit above each field is free, so that two subtractions compare all three.
const uint TILE_CARRIES = 1u << 10 | 1u << 21 | 1u << 30;
uint tileKey(uvec2 tile, uint view) { return tile.x | tile.y << 11 | view << 22; }
bool isBetween(uint key, uvec2 firstAndLast) { return ((key | TILE_CARRIES) - firstAndLast.x & (firstAndLast.y | TILE_CARRIES) - key & TILE_CARRIES) == TILE_CARRIES; }
