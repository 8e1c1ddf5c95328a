#version 460
#include "fragment.glsl"

layout(location = 0) out uvec2 triangle;

void main() {
    if (isHole(material, fragmentInterpolants(frame.textureScale), gl_FragCoord.xy)) discard;
    triangle = uvec2(drawn.x, drawn.y + 3u * gl_PrimitiveID);
}
