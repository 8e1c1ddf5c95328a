// What the passes that make the lists share.
#include "layers.glsl"

// A pixel's word in LayerCounts first counts its fragments. Once it has its part of the pool, the word
// holds how many are stored, whether that part is too small, and the optical depth of those left out.
const uint STORED = 127u, OVERFLOWS = 128u;
const float DEEPEST = 12.0, OPTICAL_STEPS = 2048.0;

uint packOpticalDepth(float depth) { return uint(depth * OPTICAL_STEPS + 0.5) << 8; }
float opticalDepthOf(uint word) { return min(float(word >> 8) / OPTICAL_STEPS, DEEPEST); }

// How far apart rasterisers may put two surfaces that lie in one plane, by rounding and by snapping their vertices.
float depthTolerance(float depth, vec2 slope) { return (orthographic() ? 3e-7 : 1e-5) * depth + (abs(slope.x) + abs(slope.y)) / 64.0; }

const float SLOPE_SCALE = 1024.0;

uint packSlope(vec2 slope, float depth) { return packHalf2x16(clamp(slope / depth * SLOPE_SCALE, -BRIGHTEST, BRIGHTEST)); }
vec2 slopeOf(Fragment f) { return unpackHalf2x16(f.rest) * f.depth / SLOPE_SCALE; }

// Where a pixel's list starts while each has the same share of the pool.
uint evenStart(ivec2 pixel, uint share) {
    uint span = pixel.y * ((frame.sceneSize.x + LAYER_STRIDE - 1u) / LAYER_STRIDE) + pixel.x / LAYER_STRIDE;
    return span * share * LAYER_STRIDE + pixel.x % LAYER_STRIDE;
}
