#version 460
// Collects translucent fragments with the hardware's rasteriser. It has no target.
#define VARYING in
#include "material.glsl"
#include "types.glsl"
#include "collect.glsl"
#include "collect_varyings.glsl"

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 slope = vec2(dFdx(gl_FragCoord.z), dFdy(gl_FragCoord.z));
    Interpolants v;
    v.at = Coordinates(uv, dFdx(uv) * frame.textureScale.x, dFdy(uv) * frame.textureScale.y), v.color = color;
    if (gl_HelperInvocation || hidden == (gl_FrontFacing ? -1 : 1) || !(gl_FragCoord.z > 0.0) || !isWanted(draw.step, pixel, gl_FragCoord.z, slope)) return;
    collect(draw.step, pixel, Fragment(gl_FragCoord.z, primitive.x, draw.corners, primitive.y, evaluateBaseColor(primitive.z, v).a, 0u), slope, primitive.z);
}
