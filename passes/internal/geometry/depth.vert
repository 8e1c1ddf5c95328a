#version 460
#include "mesh.glsl"
#include "place.glsl"

layout(push_constant) uniform DrawBlock { Draw draw; };

void main() {
    placeVertex(draw.worldToClip);
}
