#version 460
#include "fragment.glsl"

void main() {
    if (evaluateAlpha(material, fragmentInterpolants(vec2(1.0))) < materials.at[material].alphaCutoff) discard;
}
