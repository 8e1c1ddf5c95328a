#version 460
// Culls clusters for the shadow maps that are due. It leaves to the late stage what the last frame found hidden.
#include "cull_clusters.glsl"
#include "hidden_casters.glsl"

void main() {
    uint place = begin();
    Chunk chunk = chunks[min(place, chunkCount - 1u)];
    if (place >= chunkCount) return;
    chooseView(chunk.view);
    Candidate c = candidateIn(chunk, !IN_SOFTWARE);
    ClusterGroup group = groups.at[c.group];
    list(c, group, c.exists && !wasHidden(c, group) && isInView(c, group, batches.at[group.batch].flags), c.cluster);
}
