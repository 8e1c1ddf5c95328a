#version 460
// Has a custom material's keelVertex move vertices that have just been deformed. That kept where they
// last were, which gives their velocity. It is a compute shader that has no form without a host's code.
#include "material.glsl"
#include "mesh.glsl"

layout(local_size_x = 64) in;

layout(binding = 32) readonly buffer Jobs { DisplaceJob jobs[]; };
layout(binding = 33) readonly buffer Rigs { float rigs[]; };
layout(binding = 34) writeonly buffer NewPositions { float newPositions[]; };
layout(binding = 35) writeonly buffer NewAttributes { uint newAttributes[]; };

layout(push_constant) uniform Constants { uint jobCount, firstThread, endThread; };

#include "vertex_jobs.glsl"

bool isFinite(vec3 v) { return all(lessThan(floatBitsToUint(abs(v)), uvec3(floatBitsToUint(1e18)))); }

// Steps is the way to the next vertex along the tangent and the bitangent, and `aside` counts those.
KeelVertex displaced(KeelPoint p, mat2x3 steps, vec2 aside, float reach) {
    KeelVertex v = KeelVertex(vec3(0.0), vec3(0.0));
    p.position += steps * aside, p.uv += mat2(p.uvDx, p.uvDy) * aside;
    keelVertex(p, v);
    v.offset = isFinite(v.offset) ? v.offset * (reach / max(length(v.offset), reach)) : vec3(0.0);
    if (!isFinite(v.normal)) v.normal = vec3(0.0);
    return v;
}

void main() {
    uint thread = firstThread + threadIndex();
    if (thread >= endThread) return;
    DisplaceJob job = jobs[jobOf(thread)];
    uint vertex = thread - job.firstThread, slopes = job.slopes + 4u * vertex;
    mat3x4 toWorld = instances.at[job.instance].toWorld;
    mat3 toMesh = transpose(mat3(job.fromWorld));

    Vertex rest = fetchVertex(toWorld, job.submesh, vertex);
    Interpolants v;
    v.at = Coordinates(rest.uv, vec4(rigs[slopes], rigs[slopes + 1u], 0.0, 0.0), vec4(rigs[slopes + 2u], rigs[slopes + 3u], 0.0, 0.0));
    v.color = rest.color, v.position = rest.position, v.normal = rest.normal, v.tangent = rest.tangent, v.front = true, v.instance = job.instance;
    KeelPoint p = customPoint(customMaterialIndex = submeshes.at[job.submesh].material, v);
    vec2 spacing = job.spacing / max(vec2(length(toMesh * p.tangent), length(toMesh * p.bitangent)), 1e-18);
    mat2x3 steps = mat2x3(p.tangent * spacing.x, p.bitangent * spacing.y), bent = steps;
    p.toEye = p.normal, p.footprint = max(spacing.x, spacing.y);

    // The vertex itself comes first. The others give central differences, unless it had a normal.
    KeelVertex own;
    for (int i = 0; i < 5; i++) {
        vec2 aside = i == 0 ? vec2(0.0) : vec2(i <= 2, i > 2) * ((i & 1) != 0 ? 0.5 : -0.5);
        KeelVertex moved = displaced(p, steps, aside, job.reach);
        if (i == 0) own = moved;
        if (own.normal != vec3(0.0)) break;
        bent += outerProduct(moved.offset, 2.0 * aside);
    }
    if (own.normal == vec3(0.0)) own.normal = cross(direction(bent[0]), direction(bent[1])) * sign(rest.tangent.w);

    VertexLayout l = submeshes.at[job.submesh].vertices;
    vec3 position = fetchPosition(job.submesh, vertex).xyz + toMesh * own.offset;
    uint flipped = fetchAttributes(job.submesh, vertex).tangent & 1u, at = l.attributes + DEFORMED_WORDS * vertex;
    for (uint axis = 0u; axis < 3u; axis++) newPositions[l.positions + 3u * vertex + axis] = position[axis];
    if (own.normal == vec3(0.0)) return;
    newAttributes[at] = packDirection(direction(own.normal) * transpose(mat3(toWorld)));
    newAttributes[at + 3u] = packDirection(toMesh * direction(bent[0])) & ~1u | flipped;
}
