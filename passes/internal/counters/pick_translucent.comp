#version 460
// Puts the nearest translucent triangle in the place of what picking found behind it.
#include "layers.glsl"
#include "scene.glsl"

layout(local_size_x = 64) in;

readonly buffer LayerLists { uint lists[]; };
readonly buffer LayerPool { uvec4 pool[]; };
buffer PickedPoints { PickedPoint points[]; };

layout(push_constant) uniform Constants { uint count; };

void main() {
    uint point = gl_GlobalInvocationID.x;
    if (point >= count || points[point].translucent == 0u || !inScene(points[point].pixel)) return;
    LayerList list = unpackList(lists[pixelIndex(points[point].pixel)]);
    Fragment nearest = unpackFragment(uvec4(0u));
    for (uint i = list.first; i < list.end && nearest.depth == 0.0; i += LAYER_STRIDE) {
        Fragment f = unpackFragment(pool[i]);
        if (f.corners == 3u && isNoticed(f)) nearest = f;
    }
    if (nearest.depth != 0.0) points[point].best = groups.at[nearest.group].instance, points[point].distance = viewDistance(nearest.depth);
}
