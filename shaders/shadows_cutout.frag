#version 460
#include "fragment.glsl"

void main() {
    uint material = traits >> MATERIAL_SHIFT;
    if (evaluateAlpha(material, fragmentInterpolants(vec2(1.0))) < materials.at[material].alphaCutoff) discard;
}
