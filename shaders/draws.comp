#version 460
// Packs the draws that cull.comp wants to the start of each bin's range, in order.
#define CLUSTERS 7
#include "clusters.glsl"

layout(local_size_x = JOB_GROUP) in;

struct IndexedDraw {
    uint indices, instances, firstIndex, firstVertex, firstInstance;
};

layout(binding = 8) readonly buffer Bins { Bin bins[]; };
layout(binding = 9) buffer Counts { uint counts[]; }; // For each view: those of the groups, and after all of them those of the bins.
layout(binding = 10) readonly buffer Wanted { uint wanted[]; };
layout(binding = 11) writeonly buffer Draws { IndexedDraw draws[]; };

layout(push_constant) uniform Constants { uint binCount; };

shared uint earlier;

void main() {
    uint groups = gl_NumWorkGroups.x, view = gl_WorkGroupID.y, group = gl_WorkGroupID.x, thread = gl_LocalInvocationIndex;
    uint binIndex = jobs[group * JOB_GROUP].bin, own = counts[view * groups + group];
    uint firstGroup = own != 0u ? bins[binIndex].firstJob / JOB_GROUP : group, sum = 0u;
    if (thread == 0u) earlier = 0u;
    barrier();
    for (uint other = firstGroup + thread; other < group; other += JOB_GROUP) sum += counts[view * groups + other];
    if (sum != 0u) atomicAdd(earlier, sum);
    barrier();
    if (thread == 0u && own != 0u) atomicAdd(counts[gl_NumWorkGroups.y * groups + view * binCount + binIndex], own);

    uint want = wanted[(view * groups + group) * JOB_GROUP + thread];
    if (want == 0u) return;
    // One draw spans from the first cluster that is wanted to the last.
    Job job = jobs[gl_GlobalInvocationID.x];
    uint base = firstClusterOf(job, levelOf(want)), first = clusters[base + findLSB(want)].firstIndex, last = base + findMSB(want & ALL_CLUSTERS);
    draws[(view * groups + firstGroup) * JOB_GROUP + earlier + (want >> 24)] = IndexedDraw(
        clusters[last].firstIndex + 3u * clusters[last].triangles - first, want >> 16 & 0xffu, first, parts[job.part].firstVertex, gl_GlobalInvocationID.x);
}
