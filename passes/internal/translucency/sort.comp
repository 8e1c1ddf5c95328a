#version 460
// Sorts each pixel's fragments, nearest first.
#include "counts.glsl"
#include "scene.glsl"
#include "types.glsl"

layout(local_size_x = 32, local_size_y = 4) in;

uniform sampler2D sceneDepth;
readonly buffer LayerCounts { uint counts[]; };
readonly buffer LayerTotals { Totals totals; };
buffer LayerLists { uint lists[]; };
buffer LayerPool { uvec4 pool[]; };
writeonly buffer LayerLimits { float opaqueDistances[]; };
layout(rg16f) uniform writeonly image2D strongestMotion;

// Where two surfaces cross, their slopes decide, so that their order in the scene does not.
bool isNearer(uvec4 a, uvec4 b) { return a.x != b.x ? a.x > b.x : a.w != b.w ? a.w > b.w : a.y != b.y ? a.y > b.y : a.z > b.z; }

bool areClose(Fragment a, Fragment b) { return abs(a.depth - b.depth) <= depthTolerance(a.depth, slopeOf(a)); }

// Of two surfaces in one plane, the later in the scene lies on the earlier, whatever rounding says.
bool liesOn(Fragment a, Fragment b) {
    if (!areClose(a, b) || distance(slopeOf(a), slopeOf(b)) > 0.05 * length(slopeOf(a)) + (orthographic() ? 1e-9 : 1e-6) * a.depth) return false;
    ClusterGroup ofA = groups.at[a.group], ofB = groups.at[b.group];
    return ofA.instance != ofB.instance ? ofA.instance > ofB.instance : ofA.submesh != ofB.submesh ? ofA.submesh > ofB.submesh : a.firstIndex > b.firstIndex;
}

void insertionSort(LayerList list, bool coplanar) {
    for (uint next = list.first + LAYER_STRIDE; next < list.end; next += LAYER_STRIDE) {
        uvec4 own = pool[next];
        uint place = next;
        for (; place > list.first; place -= LAYER_STRIDE) {
            uvec4 before = pool[place - LAYER_STRIDE];
            if (coplanar ? !liesOn(unpackFragment(own), unpackFragment(before)) : !isNearer(own, before)) break;
            pool[place] = before;
        }
        if (place != next) pool[place] = own;
    }
}

void order(inout uvec4 a, inout uvec4 b) {
    uvec4 nearer = b;
    if (isNearer(b, a)) b = a, a = nearer;
}

// Sorts up to four in registers, unless some may lie in one plane.
bool sortFew(LayerList list) {
    uvec4 f[4], depths;
    for (uint i = 0u; i < 4u; i++) f[i] = list.first + i * LAYER_STRIDE < list.end ? pool[list.first + i * LAYER_STRIDE] : uvec4(0u), depths[i] = f[i].x;
    order(f[0], f[1]), order(f[2], f[3]), order(f[0], f[2]), order(f[1], f[3]), order(f[1], f[2]);
    for (int i = 1; i < 4; i++) {
        if (f[i].x != 0u && areClose(unpackFragment(f[i]), unpackFragment(f[i - 1]))) return false;
    }
    for (uint i = 0u; i < 4u; i++) {
        if (f[i].x != depths[i]) pool[list.first + i * LAYER_STRIDE] = f[i];
    }
    return true;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    uint index = pixelIndex(pixel), count = counts[index];
    LayerList list = unpackList(totals.uneven != 0u ? lists[index] : packList(evenStart(pixel, totals.evenShare), totals.evenShare));
    list.end = min(list.end, list.first + LAYER_STRIDE * (count & STORED));
    lists[index] = packList(list.first, (list.end - list.first) / LAYER_STRIDE);
    opaqueDistances[index] = viewDistance(fetchDepth(sceneDepth, pixel));
    if (frame.history == HISTORY_MOVED) imageStore(strongestMotion, pixel, vec4(NO_MOTION));
    if (list.first == list.end) return;
    if (list.end > list.first + LAYER_STRIDE && (list.end > list.first + 4u * LAYER_STRIDE || !sortFew(list))) insertionSort(list, false), insertionSort(list, true);
    if (opticalDepthOf(count) > 0.0) pool[list.end - LAYER_STRIDE].w = packTail(opticalDepthOf(count));
}
