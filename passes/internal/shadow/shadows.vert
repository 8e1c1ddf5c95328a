#version 460
#include "mesh.glsl"
#include "place.glsl"
#include "types.glsl"

layout(push_constant) uniform DrawBlock { CasterDraw draw; };

out float gl_ClipDistance[4];

void main() {
    placeVertex(groups.at[gl_InstanceIndex], draw.worldToClip);
    vec4 distances = gl_Position.x * draw.sideX + gl_Position.y * draw.sideY + gl_Position.w * draw.sideW;
    gl_ClipDistance = float[4](distances.x, distances.y, distances.z, distances.w);
}
