#version 460
// Lets the wind move vertices that have just been deformed. That kept where they last were, which gives their velocity.
#include "wind.glsl"

layout(local_size_x = 64) in;

readonly buffer Jobs { SwayJob jobs[]; };
readonly buffer VertexAttributes { Attributes attributes[]; };
buffer Positions { float positions[]; };

layout(push_constant) uniform Constants {
    Wind wind;
    vec2 shake; // Two phases, in cycles.
    uint jobCount, threads;
};

#include "jobs.glsl"

const float STIFFNESS = 12.0; // The speed at which things lean by 1/√2 of their most.

// Bounds rely on this being shorter than 1.25 * bend + flutter.
vec3 displacement(SwayJob job, vec3 p, float v) {
    vec3 air = windAt(wind, p), lean = air * inversesqrt(dot(air, air) + square(STIFFNESS));
    vec4 shaking = wave(vec4(shake.x * vec3(4.0, 5.0, 7.0), shake.y) + p * mat4x3(0.9, 0.3, 0.5, 0.4, 1.1, 0.7, 0.6, 0.5, 1.3, 0.11, 0.03, 0.07));
    vec2 bend = lean.xz * job.bend * square(saturate((p.y - job.ground) / job.height)) * (1.0 - 0.15 * wind.gusts * (1.0 + shaking.w));
    float drop = dot(bend, bend) / (2.0 * max(job.height, job.bend)); // A stem keeps about its length.
    return vec3(bend.x, -drop, bend.y) + job.flutter * saturate(abs(v - job.root)) * (0.5 * lean + 0.288 * length(lean) * shaking.xyz);
}

void main() {
    uint thread = threadIndex();
    if (thread >= threads) return;
    SwayJob job = jobs[jobOf(thread)];
    uint i = job.target + thread - job.firstThread;
    vec3 p = loadPosition(i);
    p += vec4(displacement(job, vec4(p, 1.0) * job.toWorld, attributes[i].uv[0].y), 0.0) * job.fromWorld;
    storePosition(i, p);
}
