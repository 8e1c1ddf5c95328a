#version 460
// Traces a list of rays, for the nearest hit or for any.
#include "material.glsl"
#include "rays.glsl"

layout(local_size_x = 64) in;

layout(constant_id = 0) const bool ANY_HIT = false;

layout(binding = 32) readonly buffer Queries { mat2x4 queries[]; }; // An origin and a reach, and a direction.
layout(binding = 33) writeonly buffer Answers { vec4 answers[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= queries.length()) return;
    Ray ray = Ray(queries[i][0].xyz, queries[i][1].xyz, queries[i][0].w, 0u, i);
    if (ANY_HIT) {
        answers[i] = vec4(transmittance(ray), 0.0);
        return;
    }
    Hit hit = closestHit(ray);
    answers[i] = vec4(hit.distance, hit.instance == NO_HIT ? 0.0 : float(hit.instance), float(hit.front), 0.0);
}
