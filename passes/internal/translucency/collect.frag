#version 460
// Collects translucent fragments with the hardware's rasteriser. It has no target.
#define VARYING in
#include "material.glsl"
#include "totals.glsl"
#include "collect.glsl"
#include "collect_varyings.glsl"

void main() {
    vec2 slope = vec2(dFdx(gl_FragCoord.z), dFdy(gl_FragCoord.z));
    Interpolants v;
    v.at = Coordinates(uv, dFdx(uv) * frame.textureScale.x, dFdy(uv) * frame.textureScale.y), v.color = color;
    if (gl_HelperInvocation || hidden == (gl_FrontFacing ? -1 : 1)) return;
    Pixel p = readPixel(draw.step, ivec2(gl_FragCoord.xy));
    if (!isWanted(draw.step, p, gl_FragCoord.z, slope)) return;
    collect(draw.step, p, Fragment(gl_FragCoord.z, primitive.x, draw.corners, primitive.y, evaluateAlpha(primitive.z, v), 0u), slope, primitive.z, coverage);
}
