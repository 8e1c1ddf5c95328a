#version 460
#include "fragment.glsl"

void main() {
    if (evaluateBaseColor(material, fragmentInterpolants(vec2(1.0))).a < materials.at[material].alphaCutoff) discard;
}
