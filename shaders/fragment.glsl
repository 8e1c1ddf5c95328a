// A material, as a fragment shader sees it.
#define VARYING in
#include "material.glsl"
#include "varyings.glsl"

Interpolants fragmentInterpolants(vec2 textureScale) {
    Coordinates at = Coordinates(uv, dFdx(uv) * textureScale.x, dFdy(uv) * textureScale.y);
    return Interpolants(at, color, worldPosition, normal, tangent, gl_FrontFacing, instance);
}
