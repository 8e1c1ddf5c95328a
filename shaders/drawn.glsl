// A camera's draw has its place among the merged ones in its instances' numbers, since a shader is not told its first index.
layout(binding = 34) readonly buffer Wanted { uint mergedDraws[]; };

// Returns the cluster group of this instance, and the first index of its triangles.
uvec2 drawnForCamera() {
    uint place = 3u * (uint(gl_InstanceIndex) / CHUNK_CLUSTERS);
    return uvec2(mergedDraws[place] % (1u << GROUP_BITS) + uint(gl_InstanceIndex) % CHUNK_CLUSTERS, mergedDraws[place + 1u]);
}
