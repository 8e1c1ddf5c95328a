#version 460
#include "place.glsl"
#include "drawn.glsl"

layout(push_constant) uniform DrawBlock { Draw draw; };

layout(location = 0) flat out uvec2 drawn;
out float gl_ClipDistance[1];

void main() {
    drawn = drawnForCamera();
    gl_ClipDistance[0] = dot(frame.clip, placeVertex(groups.at[drawn.x], draw.worldToClip));
}
