#version 460
#include "fragment.glsl"

void main() {
    if (evaluateBaseColor(draw.material, fragmentInterpolants(vec2(1.0))).a < materials[draw.material].alphaCutoff) discard;
}
