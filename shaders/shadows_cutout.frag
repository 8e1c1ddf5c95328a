#version 460
#include "material.glsl"

layout(push_constant) uniform DrawBlock { Draw draw; };

layout(location = 0) in vec4 uv;
layout(location = 1) in float alpha;

void main() {
    float coverage = evaluateBaseColor(draw.material, Coordinates(uv, dFdx(uv), dFdy(uv)), vec4(alpha)).a;
    if (coverage < materials[draw.material].alphaCutoff) discard;
}
