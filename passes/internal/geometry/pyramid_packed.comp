#version 460
#include "reduce_depth.glsl"

readonly buffer VisibilityBuffer { uvec2 visibility[]; };

uint farthestIn(ivec2 first) {
    uint depth = ~0u;
    for (int i = 0; i < SQUARE * SQUARE; i++) {
        ivec2 pixel = min(first + ivec2(i % SQUARE, i / SQUARE), frame.sceneSize - 1);
        depth = min(depth, visibility[pixel.y * frame.sceneSize.x + pixel.x].y);
    }
    return depth;
}

void main() { reduceTile(frame.sceneSize, ivec2(gl_WorkGroupID.xy)); }
