#version 460
// Takes the cells' last samples into their means, grants the requests, and lists the live cells.
#define CACHE_ACCESS
#include "gather.glsl"
#include "radiance_cache.glsl"
#include "cells.glsl"

layout(local_size_x = UPDATE_GROUP) in;

layout(push_constant) uniform Constants { CacheUpdate updating; };

// Each update carries light one bounce further, but only by the weight that it has. So for this many a
// cell remembers nothing, and then its memory grows by a quarter of a frame in each.
const float RESTLESS = 12.0;

shared uint listed;

float changeFor(uint slot, vec3 p) {
    if (updating.trend == TREND_BY_CELL) return cellChanges[slot];
    if (updating.trend == TREND_NONE) return 0.0;
    return changeForCell(lastChange, slot, frame.worldToPreviousClip * vec4(p, 1.0), frame.previousSceneSize, cache.stride, updating.clock);
}

void main() {
    uint slot = gl_GlobalInvocationID.x, key = cacheKeys[slot / 4u][slot % 4u], request = requests[slot], reflected = reflectedRequests[slot];
    if (gl_LocalInvocationIndex == 0u) listed = 0u;
    if (updating.reset != 0u) key = request = reflected = 0u;
    CacheCell cell = cells[slot];
    cell.position += updating.shift;
    if ((key & LIFE_MASK) != 0u) {
        vec3 sum = vec3(0.0);
        for (uint i = 0u; i < updating.cellSamples; i++) sum += cellSamples[slot * updating.cellSamples + i].rgb;
        cell.calm = min(cell.calm + 1.0, min(updating.mostCalm, 3.0 * memoryDuring(changeFor(slot, cell.position))));
        cell.light = mix(cell.light, sum / float(updating.cellSamples), 1.0 / max((cell.calm - RESTLESS) / 4.0, 1.0));
        key = (key & LIFE_MASK) > 1u ? key - 1u : 0u;
    }
    bool byReflection = reflected >> VISIT_BITS > request >> VISIT_BITS;
    if (byReflection) request = reflected;
    if (request != 0u) {
        Visit visit;
        if (byReflection) visit = reflectedVisits[request & (1u << VISIT_BITS) - 1u];
        else visit = visits[request & (1u << VISIT_BITS) - 1u];
        if (key == 0u || visit.checksum != (key & ~uint(LIFE_MASK))) cell.light = vec3(0.0), cell.calm = 0.0;
        cell.position = visit.position + updating.shift, cell.normal = visit.normal, key = visit.checksum | request >> VISIT_BITS;
    }
    cacheKeys[slot / 4u][slot % 4u] = key, cells[slot] = cell, requests[slot] = reflectedRequests[slot] = 0u;

    barrier();
    if (key != 0u) liveCells[gl_WorkGroupID.x * UPDATE_GROUP + atomicAdd(listed, 1u)] = slot;
    barrier();
    if (gl_LocalInvocationIndex >= listed) liveCells[slot] = NO_CELL;
}
