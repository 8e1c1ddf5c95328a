#version 460
// Draws one raster bin into the flashlights' reflective shadow maps. A work group takes a cluster, and a
// thread a triangle. A triangle that covers many texels is left for the whole work group.
#include "material.glsl"
#include "bounce_map.glsl"
#include "clusters.glsl"
#include "placement.glsl"

layout(local_size_x = 128) in;

readonly buffer RasterBins { RasterBin bins[]; };
readonly buffer BinnedClusters { uvec2 binned[]; }; // A flashlight above a cluster group, and a cluster.
buffer ReflectiveMaps { uint words[]; };

layout(push_constant) uniform DrawBlock { MapDraw draw; };

const int SMALL = 32; // The most texels in the box of a triangle that one thread draws.

uint material, instance, batchFlags; // Those of the cluster at hand.

bool batchIs(int flag) { return (batchFlags & flag) != 0u; }

vec4 colorAt(uint submesh, uvec3 vertices, Barycentrics weights) {
    mat3x4 uvs, tints;
    for (int i = 0; i < 3; i++) {
        Attributes a = fetchAttributes(submesh, vertices[i]);
        uvs[i] = a.uv, tints[i] = a.color;
    }
    Interpolants v;
    v.at = Coordinates(uvs * weights.at, uvs * weights.dx, uvs * weights.dy), v.color = tints * weights.at, v.instance = instance;
    return evaluateBaseColor(material, v);
}

// The first and last texels whose centres a triangle may cover. Only what is in front of the light counts.
ivec4 texelsUnder(mat3x4 corners) {
    vec2 low = vec2(2.0), high = vec2(-2.0);
    for (int i = 0; i < 3; i++) {
        vec4 a = corners[i], b = corners[(i + 1) % 3];
        if (a.w > 0.0) low = min(low, a.xy / a.w), high = max(high, a.xy / a.w);
        if (a.w > 0.0 != b.w > 0.0) { // The edge runs off to infinity.
            vec2 away = 2.0 * sign(mix(a.xy, b.xy, a.w / (a.w - b.w)));
            low = min(low, mix(vec2(2.0), away, lessThan(away, vec2(0.0)))), high = max(high, mix(vec2(-2.0), away, greaterThan(away, vec2(0.0))));
        }
    }
    vec4 box = (vec4(clamp(low, -1.0, 2.0), clamp(high, -2.0, 1.0)) * 0.5 + 0.5) * BOUNCE_SIZE - 0.5;
    return ivec4(max(ivec2(ceil(box.xy)), 0), min(ivec2(floor(box.zw)), BOUNCE_SIZE - 1));
}

// Draws every stride-th texel of the triangle's box. Alone, a thread refuses a large one, and returns false.
bool drawTriangle(ClusterGroup group, uvec3 vertices, int first, int stride) {
    mat3 p = cornersOf(group, vertices);
    mat3x4 corners = flashlight.worldToClip * mat3x4(vec4(p[0], 1.0), vec4(p[1], 1.0), vec4(p[2], 1.0));
    vec3 normal = cross(p[1] - p[0], p[2] - p[0]);
    float facing = dot(normal, flashlight.light.position - p[0]);
    if (!(abs(facing) > 0.0) || facing > 0.0 == batchIs(BATCH_MIRRORED) && !batchIs(BATCH_DOUBLE_SIDED)) return true;

    ivec4 box = texelsUnder(corners);
    ivec2 size = max(box.zw - box.xy + 1, 0);
    int texels = size.x * size.y;
    if (stride == 1 && texels > SMALL) return false;
    for (int k = first; k < texels; k += stride) {
        ivec2 at = box.xy + ivec2(k % size.x, k / size.x);
        Barycentrics weights = barycentrics(corners, vec2(at) + 0.5, ivec2(BOUNCE_SIZE));
        float distance = (corners * weights.at).w;
        if (largest(-weights.at) < 1e-5 && distance > 1e-3 && distance < flashlight.light.range) {
            vec4 color = colorAt(group.submesh, vertices, weights);
            if (batchIs(BATCH_UNLIT)) color.rgb = vec3(0.0);
            uvec3 texel = packReflector(Reflector(distance, normal * sign(facing), color.rgb), flashlight.light.range);
            if (batchIs(BATCH_CUTOUT) && color.a < cutoffAt(material, vec2(at))) texel = uvec3(0u);
            for (uint i = 0u; i < 3u; i++) atomicMax(words[firstWordOf(at) + i], texel[i]);
        }
    }
    return true;
}

shared uint largeCount, large[1 << TRIANGLE_BITS]; // Where their indices begin.

// The loops whose reads are the same in every thread test at their ends; scene.glsl says why.
void main() {
    int thread = int(gl_LocalInvocationIndex);
    uint index = gl_WorkGroupID.x, count = bins[draw.bin].clusters;
    do {
        uvec2 entry = index < count ? binned[draw.binStart + index] : uvec2(0u);
        ClusterGroup group = groups.at[entry.x % (1u << GROUP_BITS)];
        material = submeshes.at[group.submesh].material, instance = group.instance, batchFlags = batches.at[group.batch].flags;
        if (thread == 0) largeCount = 0u;
        barrier();
        uint first = clusters.at[entry.y].firstIndex + 3u * thread;
        if (index < count && entry.x >> GROUP_BITS == gl_WorkGroupID.y && batchIs(BATCH_DEFERRED) && thread < clusters.at[entry.y].triangles) {
            if (!drawTriangle(group, verticesOf(group, first), 0, 1)) large[atomicAdd(largeCount, 1u)] = first;
        }
        barrier();
        uint left = largeCount;
        if (left != 0u) do drawTriangle(group, verticesOf(group, large[--left]), thread, int(gl_WorkGroupSize.x)); while (left != 0u);
        barrier();
    } while ((index += gl_NumWorkGroups.x) < count);
}
