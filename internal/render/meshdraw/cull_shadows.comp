#version 460
// Culls clusters for the shadow maps that are due.
#include "cull_clusters.glsl"

void main() {
    uint place = begin();
    Chunk chunk = chunks[min(place, chunkCount - 1u)];
    if (place >= chunkCount) return;
    chooseView(chunk.view);
    Candidate c = candidateIn(chunk, !IN_SOFTWARE);
    ClusterGroup group = groups.at[c.group];
    list(c, group, c.exists && isInView(c, group, batches.at[group.batch].flags), c.cluster);
}
