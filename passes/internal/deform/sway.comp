#version 460
// Lets the wind move vertices that have just been deformed. That kept where they last were, which gives their velocity.
#include "layout.glsl"

layout(binding = 0) readonly buffer Shelter { float lees[]; };
#define LEES lees
#include "wind.glsl"

layout(local_size_x = 64) in;

readonly buffer Jobs { SwayJob jobs[]; };
readonly buffer VertexAttributes { uint attributes[]; };
buffer Positions { uint positions[]; };

layout(std140) uniform WindBlock { SceneBuffers scene; };

layout(push_constant) uniform Constants { uint jobCount, threads; };

#include "jobs.glsl"

void main() {
    uint thread = threadIndex();
    if (thread >= threads) return;
    SwayJob job = jobs[jobOf(thread)];
    uint vertex = thread - job.firstThread, at = job.target.positions + 3u * vertex;
    vec3 p = uintBitsToFloat(loadPosition(at));
    p += vec4(displacement(scene.wind, job.sway, job.ground, vec4(p, 1.0) * job.toWorld, unpackAttributes(job.target, vertex).uv.y), 0.0) * job.fromWorld;
    storePosition(at, floatBitsToUint(p));
}
