#version 460
// Writes GBufferG where a surface is the one in the G-buffer.
#include "fragment.glsl"

layout(early_fragment_tests) in;

layout(location = 0) out uvec2 layers[LOBE_LAYERS];

void main() {
    if (LOBES) layers = packLobes(evaluateLobes(traits >> MATERIAL_SHIFT, fragmentInterpolants(frame.textureScale), worldPosition.w));
}
