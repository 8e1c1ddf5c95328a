#version 460
// Morphs and skins vertices, or plays their cache, into their own part of the geometry, and keeps where they last were.
#include "layout.glsl"
#include "math.glsl"

layout(local_size_x = 64) in;

readonly buffer Jobs { DeformJob jobs[]; };
readonly buffer Rigs { uint data[]; };
readonly buffer Pose { vec4 pose[]; };
buffer Positions { uint positions[]; };
buffer VertexAttributes { uint attributes[]; };

layout(push_constant) uniform Constants { uint jobCount, threads; };

vec3 loadOffset(uint i) { return uintBitsToFloat(uvec3(data[i], data[i + 1], data[i + 2])); }
vec2 loadPair(uint i) { return uintBitsToFloat(uvec2(data[i], data[i + 1])); }

#include "cache.glsl"
#include "jobs.glsl"

void storeAttributes(uint at, Attributes a) {
    uvec4 uv = floatBitsToUint(a.uv);
    attributes[at] = a.normal, attributes[at + 1u] = uv.x, attributes[at + 2u] = uv.y, attributes[at + 3u] = a.tangent;
    attributes[at + 4u] = uv.z, attributes[at + 5u] = uv.w, attributes[at + 6u] = packUnorm2x16(a.color.xy), attributes[at + 7u] = packUnorm2x16(a.color.zw);
}

mat3x4 skinning(DeformJob job, uint vertex) {
    mat3x4 sum = mat3x4(0.0);
    float total = 0.0;
    for (uint i = 0u; i < 4u * job.sets; i++) {
        uint at = job.influences + 6u * (vertex * job.sets + i / 4u);
        uint rows = job.pose + 3u * min(bitfieldExtract(data[at + i / 2u % 2u], int(i % 2u) * 16, 16), job.joints - 1u);
        float weight = uintBitsToFloat(data[at + 2u + i % 4u]);
        sum += mat3x4(pose[rows], pose[rows + 1u], pose[rows + 2u]) * weight;
        total += weight;
    }
    // A vertex that nothing pulls goes with the first joint.
    return total > 0.0 ? sum / total : mat3x4(pose[job.pose], pose[job.pose + 1u], pose[job.pose + 2u]);
}

void main() {
    uint thread = threadIndex();
    if (thread >= threads) return;
    DeformJob job = jobs[jobOf(thread)];
    uint vertex = thread - job.firstThread, target = job.positions + 3u * vertex;

    Attributes a = unpackAttributes(job.source, vertex);
    vec3 position = unpackPosition(job.source, vertex);
    vec3 normal = unpackDirection(a.normal), tangent = unpackDirection(a.tangent);
    uint flipped = a.tangent & 1u;
    if (job.cached != 0u) playTrack(job.influences + data[job.influences + vertex], job.seconds, position, normal, tangent);
    for (uint morph = 0u; morph < job.morphs; morph++) {
        float weight = pose[job.pose + 3u * job.joints + morph].x;
        if (weight == 0.0) continue;
        uint at = job.offsets + (9u + 8u * job.morphsSurface) * (morph * job.vertices + vertex);
        position += weight * loadOffset(at), normal += weight * loadOffset(at + 3u), tangent += weight * loadOffset(at + 6u);
        if (job.morphsSurface == 0u) continue;
        a.uv += weight * vec4(loadPair(at + 9u), loadPair(at + 11u));
        a.color += weight * vec4(loadPair(at + 13u), loadPair(at + 15u));
    }
    if (job.joints > 0u) {
        mat3x4 rows = skinning(job, vertex);
        mat3 m = transpose(mat3(rows));
        position = vec4(position, 1.0) * rows, normal = normalMatrix(m) * normal, tangent = m * tangent;
        flipped ^= uint(determinant(m) < 0.0);
    }
    a.normal = packDirection(normal), a.tangent = packDirection(tangent) & ~1u | flipped;
    storeAttributes(job.attributes + DEFORMED_WORDS * vertex, a);
    storePosition(target + 3u * job.vertices, loadPosition(target));
    storePosition(target, floatBitsToUint(position));
}
