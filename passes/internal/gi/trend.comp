#version 460
// Finds the share by which the light around each tile has changed, if that is more than noise explains.
// A large change shows in a few tiles, and a small one only in many.
#include "gather.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D trends;
uniform sampler2D lastChange;
layout(r16f) uniform writeonly image2D change;

layout(push_constant) uniform Constants {
    int stride;
    float kept; // The share of the last frame's change that still counts.
};

float changeIn(vec4 sum) {
    float difference = abs(sum.x - sum.y);
    return sum.w < 32.0 ? 0.0 : max(difference / max(max(sum.x, sum.y), 1e-20) - 0.02, 0.0) * smoothstep(3.0, 5.0, difference / max(sqrt(sum.z), 1e-20));
}

void main() {
    ivec2 tile = ivec2(gl_GlobalInvocationID.xy), size = gatherSize(frame.sceneSize, stride * TREND_TILE);
    if (!inGrid(tile, size)) return;
    vec4 near = vec4(0.0), wide = vec4(0.0), own = texelFetch(trends, tile, 0);
    for (int i = 0; i < 49; i++) {
        ivec2 offset = ivec2(i % 7, i / 7) - 3;
        vec4 sum = inGrid(tile + offset, size) ? texelFetch(trends, tile + offset, 0) : vec4(0.0);
        wide += sum, near += max(abs(offset.x), abs(offset.y)) <= 1 ? sum : vec4(0.0);
    }
    float lingering = kept > 0.0 ? kept * changeAt(lastChange, (vec2(tile) + 0.5) / vec2(size), frame.previousSceneSize, stride) : 0.0;
    imageStore(change, tile, vec4(frame.history == HISTORY_STILL ? 0.0 : max(largest(vec3(changeIn(own), changeIn(near), changeIn(wide))), lingering)));
}
