#version 460
#include "fragment.glsl"

void main() {
    uint material = traits >> MATERIAL_SHIFT;
    if (evaluateBaseColor(material, fragmentInterpolants(vec2(1.0))).a < materials.at[material].alphaCutoff) discard;
}
