// Draws the large solid triangles that the compute rasteriser has listed. They cover most pixels many times over, so a work
// group keeps a tile's depth in registers, and plots only the nearest. The includer gives SHADOWS and plot.
#extension GL_EXT_control_flow_attributes : require
#include "rasterize_plane.glsl"

// Each run of 32 threads takes a block of the tile. A thread's pixels are spread over that, so that the run's stores are dense.
const ivec2 TILE = ivec2(RASTER_TILE_WIDTH, RASTER_TILE_HEIGHT), STEP = ivec2(8, 4);
const int SIDE = 4, THREADS = 128;

layout(local_size_x = THREADS) in;

layout(binding = 32) readonly buffer CullViews { CullView cullViews[]; };
layout(binding = 35) buffer RasterBins { RasterBin bins[]; };
layout(binding = 37) readonly buffer LargeTriangles { uvec2 largeTiles[MOST_LARGE]; Strip large[]; };

layout(push_constant) uniform Constants { Rasterizing work; };

// A triangle, from the tile's first pixel.
struct Placed {
    ivec3 edges, right, down;
    uint id;
    vec2 offset;
    DepthPlane plane;
};

shared uint found[THREADS], foundCount, placedCount;
shared Placed placed[THREADS];

float depths[SIDE * SIDE], farthest;
uint ids[SIDE * SIDE];

// Lists the triangles whose boxes reach the tile, from among 32 of the thread's. Those that find no room are left in the mask.
void list(inout uint reaching, uint first) {
    for (; reaching != 0u; reaching &= reaching - 1u) {
        uint slot = atomicAdd(foundCount, 1u);
        if (slot >= THREADS) return;
        found[slot] = first + THREADS * findLSB(reaching);
    }
}

// No read here waits for another.
uint search(uint first, uint count) {
    const uint AT_ONCE = 8u;
    uint key = tileKey(gl_WorkGroupID.xy, gl_WorkGroupID.z), reaching = 0u;
    for (uint done = 0u; done < 32u && first + THREADS * done < count; done += AT_ONCE) {
        [[unroll]] for (uint i = 0u; i < AT_ONCE; i++) {
            uint index = first + THREADS * (done + i);
            if (isBetween(key, largeTiles[index])) reaching |= uint(index < count) << done + i;
        }
    }
    return reaching;
}

// Whether a triangle's edges leave any of the pixels from one that has the given values to one that is so much further.
bool mayCover(Placed p, ivec3 edges, ivec2 span) {
    ivec3 most = edges + max(p.right, 0) * span.x + max(p.down, 0) * span.y;
    return (most.x | most.y | most.z) >= 0;
}

void place(Strip t, ivec2 corner) {
    const int64_t FAR = 1 << 30; // No edge changes by so much within a tile.
    ivec3 edges = ivec3(clamp(i64vec3(edgeAt(t.a, t.b, corner), edgeAt(t.b, t.c, corner), edgeAt(t.c, t.a, corner)), -FAR, FAR));
    ivec3 x = ivec3(t.a.x, t.b.x, t.c.x), y = ivec3(t.a.y, t.b.y, t.c.y);
    Placed p = Placed(edges, y - y.yzx, x.yzx - x, t.id, offsetOf(t, corner), depthPlane(t));
    p.plane.high = min(p.plane.high, 1.0);
    if (p.plane.low > 1.0) p.plane.low = 1.0;
    if (mayCover(p, edges, TILE - 1)) placed[atomicAdd(placedCount, 1u)] = p;
}

void draw(Placed p, ivec2 first) {
    const ivec2 SPAN = STEP * (SIDE - 1);
    ivec3 edges = p.edges + p.right * first.x + p.down * first.y;
    vec2 offset = p.offset + vec2(first);
    if (!mayCover(p, edges, SPAN) || depthAt(p.plane, offset + vec2(SPAN) * step(0.0, p.plane.slope)) < farthest) return;
    farthest = 1.0;
    [[unroll]] for (int i = 0; i < SIDE * SIDE; i++) {
        ivec2 pixel = STEP * ivec2(i % SIDE, i / SIDE);
        ivec3 here = edges + p.right * pixel.x + p.down * pixel.y;
        float depth = depthAt(p.plane, offset + vec2(pixel));
        bool nearer = SHADOWS ? depth > depths[i] : depth > depths[i] || depth == depths[i] && p.id > ids[i];
        if ((here.x | here.y | here.z) >= 0 && nearer) depths[i] = depth, ids[i] = p.id;
        farthest = min(farthest, depths[i]);
    }
}

// A shadow map is read only within its sides.
bool isNeeded(ivec2 corner, ivec2 size) {
    vec2 middle = 2.0 * vec2(corner + TILE / 2) / vec2(size) - 1.0, reach = vec2(TILE + 2) / vec2(size);
    bool needed = all(lessThan(corner, size));
    for (int i = 0; i < 4 && SHADOWS; i++) {
        vec4 side = cullViews[gl_WorkGroupID.z].sides[i];
        needed = needed && dot(side.xy, middle) + dot(abs(side.xy), reach) + side.w >= 0.0;
    }
    return needed;
}

void main() {
    uint thread = gl_LocalInvocationIndex, count = min(bins[work.bin].large, work.large), next = thread, reaching = 0u;
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * TILE, size = cullViews[gl_WorkGroupID.z].size, origin = cullViews[gl_WorkGroupID.z].origin;
    ivec2 first = ivec2(thread % 8u, thread / 8u % 4u) + STEP * SIDE * ivec2(thread / 32u % 2u, thread / 64u);
    if (count == 0u || !isNeeded(corner, size)) return;
    [[unroll]] for (int i = 0; i < SIDE * SIDE; i++) depths[i] = 0.0, ids[i] = 0u;
    farthest = 0.0;

    for (bool more = true; more;) {
        if (thread == 0u) foundCount = placedCount = 0u;
        barrier();
        for (list(reaching, next - 32u * THREADS); reaching == 0u && next < count; next += 32u * THREADS) reaching = search(next, count), list(reaching, next);
        barrier();
        more = foundCount > THREADS;
        if (thread < foundCount) place(large[found[thread]], corner);
        barrier();
        for (uint i = 0u; i < placedCount; i++) draw(placed[i], first);
        barrier();
    }
    [[unroll]] for (int i = 0; i < SIDE * SIDE; i++) {
        ivec2 pixel = corner + first + STEP * ivec2(i % SIDE, i / SIDE);
        if (depths[i] > 0.0 && all(lessThan(pixel, size))) plot(origin + pixel, depths[i], ids[i]);
    }
}
