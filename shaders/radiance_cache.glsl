// A hash table of the light on surfaces, which ends each path after one bounce. Cells grow with their
// distance from the camera that asks. There is one wherever rays have lately landed.
//
// While rays are traced, the keys do not change. A ray only makes a request, by an atomic maximum,
// which the next update grants. So nothing depends on the order of threads.
#include "frame.glsl"

#ifndef CACHE_ACCESS
#define CACHE_ACCESS readonly
#endif

layout(binding = 9, std140) uniform CacheBlock { Cache cache; };
layout(binding = 10) CACHE_ACCESS buffer CacheKeys { uvec4 cacheKeys[]; };
layout(binding = 11) CACHE_ACCESS buffer CacheCells { CacheCell cells[]; };
layout(binding = 12) buffer CacheRequests { uint requests[]; };
layout(binding = 13) buffer CacheVisits { Visit visits[]; };

// Who asks. A life of 0 makes no request.
struct Visitor {
    uint index, life;
    uint shot; // Among the cache's.
};

struct CacheSlot {
    uint index, checksum;
    uint life; // Of the cell that is there.
    bool found; // Otherwise it is the slot whose cell has the least life.
};

// The number of cells from the world's origin to the frame's. With it, they keep their keys when that moves.
ivec3 cellsToOrigin(int level) {
    return ivec3(frame.origin / float(1 << ORIGIN_BITS)) << clamp(ORIGIN_BITS - level, 0, 31) >> clamp(level - ORIGIN_BITS, 0, 31);
}

CacheSlot findCell(vec3 p, vec3 n, float level, uint owner) {
    vec3 size = abs(n);
    int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    uvec3 at = uvec3(ivec3(floor(p * exp2(-level) + 0.37)) + cellsToOrigin(int(level))); // The shift keeps floors and walls off the borders of cells.
    uint kind = uint(int(level) * 8 + 2 * axis) + uint(n[axis] < 0.0) + (owner << 16);
    uint first = hashed(at.x + hashed(at.y + hashed(at.z + hashed(kind)))) % cache.buckets * BUCKET_KEYS;
    uint checksum = hashed(at.x * 0x9e3779b1u + at.y * 0x85ebca77u + at.z * 0xc2b2ae3du + kind * 0x27d4eb2fu) & ~uint(LIFE_MASK);
    uvec4 keys[2] = {cacheKeys[first / 4u], cacheKeys[first / 4u + 1u]};
    uint best = ~0u; // Whether it is another cell, its life, and its place.
    for (uint i = 0u; i < BUCKET_KEYS; i++) {
        uint key = keys[i / 4u][i % 4u], life = key & LIFE_MASK;
        best = min(best, uint(key - life != checksum || life == 0u) << 16 | life << 8 | i);
    }
    return CacheSlot(first + (best & 255u), checksum, best >> 8 & LIFE_MASK, best >> 16 == 0u);
}

// The nearer to the camera in bounces, the more life a visitor offers. So a cell that reaches through a
// wall is sampled on the side that matters, and a full table keeps the cells that do.
void requestCell(CacheSlot slot, vec3 p, vec3 n, Visitor who) {
    if (who.life <= slot.life + (slot.found || slot.life == 0u ? 0u : 2u * LIFE_PER_BOUNCE)) return;
    visits[who.index] = Visit(p, packSnorm2x16(encodeOctahedral(n)) & ~cache.shotMask | who.shot, slot.checksum, uint[3](0u, 0u, 0u));
    atomicMax(requests[slot.index], who.life << VISIT_BITS | who.index);
}

// A ray that is shorter than so many cells may end in one that a wall divides, so it prefers one of a finer level.
const float SHORT_RAY = 2.0, FINE_LEVELS = 2.0;

// The Light of a CacheCell, at a point whose normal is n, and which a ray of some length met. Near the border
// between two sizes of cell, noise chooses one, and the other stands in if that is missing. More taps than one blur the cells.
vec3 cachedLight(vec3 p, vec3 n, float rayLength, Visitor who, int taps, vec2 noise) {
    float size = log2(max(length(vec4(p, 1.0) * cache.shots[who.shot].cellSize), 1e-20)), finer = floor(size);
    float coarser = floor(size + 0.5 + 0.3 * (noise.x - 0.5)) - finer;
    bool isShort = taps == 1 && rayLength < SHORT_RAY * exp2(size), asksFine = isShort && noise.y < 0.75;
    if (asksFine) who.life = max(who.life, 3u * LIFE_PER_BOUNCE) - 3u * LIFE_PER_BOUNCE; // So a full table keeps the usual cells.
    vec4 sum = vec4(0.0);
    for (int i = -int(isShort); i < taps + 1 && (i < taps && taps > 1 || sum.a == 0.0 || i == 0 && !asksFine); i++) {
        float level = finer + (i < 0 ? coarser - FINE_LEVELS : i < taps ? coarser : 1.0 - coarser);
        vec3 aside = i > 0 && i < taps ? basisAround(n) * vec3((1.2 + 0.6 * noise.x) * exp2(level) * discPoint(float(i - 1), float(taps - 1), noise.y), 0.0) : vec3(0.0);
        CacheSlot slot = findCell(p + aside, n, level, cache.shots[who.shot].owner);
        if (i == -int(asksFine)) requestCell(slot, p, n, who);
        if (slot.found && cells[slot.index].calm > 0.0 && (taps > 1 || sum.a == 0.0)) sum += vec4(cells[slot.index].light, 1.0);
    }
    return sum.rgb / max(sum.a, 1.0);
}
