#version 460
#include "reduce_depth.glsl"

uniform sampler2D drawnDepth;

uint farthestIn(ivec2 first) {
    float depth = 1.0;
    for (int i = 0; i < SQUARE * SQUARE; i++) depth = min(depth, abs(fetchDepth(drawnDepth, first + ivec2(i % SQUARE, i / SQUARE))));
    return floatBitsToUint(depth);
}

void main() { reduceTile(frame.sceneSize, ivec2(gl_WorkGroupID.xy)); }
