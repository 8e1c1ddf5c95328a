// The casters that others hid from the sun in the last frame. It follows cull_clusters.glsl.
readonly buffer LastHiddenCasters { uint lastHidden[]; };

uint hiddenBitOf(Candidate c, ClusterGroup group) { return historyBitOf(c.view, group, c.cluster, CASTER_HISTORY_BITS); }

bool wasHidden(Candidate c, ClusterGroup group) {
    uint bit = viewIs(CULL_OCCLUDES) ? hiddenBitOf(c, group) : 0u;
    return viewIs(CULL_OCCLUDES) && (lastHidden[bit / 32u] >> bit % 32u & 1u) != 0u;
}
