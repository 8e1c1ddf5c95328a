#version 460
#include "mesh.glsl"
#include "place.glsl"

layout(push_constant) uniform DrawBlock { Draw draw; };

out float gl_ClipDistance[1];

void main() {
    gl_ClipDistance[0] = dot(frame.clip, placeVertex(draw.worldToClip));
}
