// A pixel's sample is two estimates of some lights' share of its light: with their shadows, and without.
// The second has a mean of 1, or is 0 where they give nothing. Both are filtered alike, and divided
// last, so what nothing hides has no noise (Heitz, Hill and McGuire, 2018).
#include "color.glsl"
#include "surfaces.glsl"
#include "types.glsl"

uniform sampler2D frontLayer;

layout(push_constant) uniform Constants { Tracing tracing; };

bool ofFrontLayer() { return (tracing.flags & OF_FRONT_LAYER) != 0u; }
float receiverDepth(ivec2 pixel) { return ofFrontLayer() ? fetchScene(frontLayer, pixel).w : fetchDepth(sceneDepth, pixel); }

struct ShadowSample {
    vec3 shadowed, whole;
    float noise; // About the square of the pixels over which it may be blurred. It is 0 for an exact sample.
};

const float MOST_NOISE = 256.0;

// That of a sample in a penumbra which is so many pixels wide. TAA smooths half a pixel.
float noiseIn(float penumbra) { return clamp(square(penumbra) - 0.25, 0.0, MOST_NOISE); }

vec3 ratioOf(vec3 part, vec3 whole) { return part / max(whole, 1e-30); }
