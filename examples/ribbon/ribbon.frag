#version 460
// Adds a soft glow, and counts the fragments that the scene does not hide.
#include "keel/frame.glsl"

layout(early_fragment_tests) in;

layout(binding = 2) buffer Seen { uint fragments; };
layout(push_constant) uniform Style { vec3 glow; };

layout(location = 0) in float across;
layout(location = 0) out vec4 color;

void main() {
    atomicAdd(fragments, 1u);
    color = vec4(glow * keel.exposure * (1.0 - across * across), 0.0);
}
