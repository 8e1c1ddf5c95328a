#version 460
// Sorts each pixel's fragments, nearest first.
#include "counts.glsl"
#include "scene.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D sceneDepth;
readonly buffer LayerCounts { uint counts[]; };
buffer LayerLists { uint lists[]; };
buffer LayerPool { uvec4 pool[]; };
writeonly buffer LayerLimits { float opaqueDistances[]; };
layout(rgba16f) uniform writeonly image2D strongestLayer;

// Where two surfaces cross, their slopes decide, so that their order in the scene does not.
bool isNearer(uvec4 a, uvec4 b) { return a.x != b.x ? a.x > b.x : a.w != b.w ? a.w > b.w : a.y != b.y ? a.y > b.y : a.z > b.z; }

// Of two surfaces in one plane, the later in the scene lies on the earlier, whatever rounding says.
bool liesOn(Fragment a, Fragment b) {
    if (abs(a.depth - b.depth) > depthTolerance(a.depth, slopeOf(a))) return false;
    if (distance(slopeOf(a), slopeOf(b)) > 0.05 * length(slopeOf(a)) + (orthographic() ? 1e-9 : 1e-6) * a.depth) return false;
    ClusterGroup ofA = groups.at[a.group], ofB = groups.at[b.group];
    return ofA.instance != ofB.instance ? ofA.instance > ofB.instance : ofA.submesh != ofB.submesh ? ofA.submesh > ofB.submesh : a.firstIndex > b.firstIndex;
}

void insertionSort(LayerList list, bool coplanar) {
    for (uint next = list.first + 1u; next < list.end; next++) {
        uvec4 own = pool[next];
        uint place = next;
        for (; place > list.first; place--) {
            uvec4 before = pool[place - 1u];
            if (coplanar ? !liesOn(unpackFragment(own), unpackFragment(before)) : !isNearer(own, before)) break;
            pool[place] = before;
        }
        if (place != next) pool[place] = own;
    }
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    uint index = pixelIndex(pixel), count = counts[index];
    LayerList list = unpackList(lists[index]);
    list.end = min(list.end, list.first + (count & STORED));
    lists[index] = packList(list.first, list.end - list.first);
    opaqueDistances[index] = viewDistance(fetchDepth(sceneDepth, pixel));
    imageStore(strongestLayer, pixel, vec4(NO_MOTION, NO_MOTION, 0.0, 1.0));
    if (list.first == list.end) return;
    insertionSort(list, false), insertionSort(list, true);
    pool[list.end - 1u].w = floatBitsToUint(opticalDepthOf(count));
}
