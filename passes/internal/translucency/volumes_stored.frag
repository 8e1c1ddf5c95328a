#version 460
// As volumes.frag, where depth is a colour target. The volumes come farthest first.
#include "volumes.glsl"

layout(binding = 32) uniform sampler2D background;

layout(location = 3) out float depth;

void main() {
    if (viewDistance(gl_FragCoord.z) > fetchScene(background, ivec2(gl_FragCoord.xy)).a) discard;
    standInGBuffer();
    depth = gl_FragCoord.z;
}
