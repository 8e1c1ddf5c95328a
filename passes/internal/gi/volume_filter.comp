#version 460
// Blurs each part of the volume by a tent of three froxels each way.
#include "gather.glsl"

layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;

uniform sampler3D meanVolume;
layout(rgba16f) uniform writeonly image3D smoothVolume;

void main() {
    ivec3 froxel = ivec3(gl_GlobalInvocationID), size = textureSize(meanVolume, 0);
    if (!inGrid(froxel.xy, size.xy)) return;
    float front = float(froxel.z / VOLUME_SLICES * VOLUME_SLICES);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 8; i++) {
        vec3 corner = vec3(froxel + ivec3(i & 1, i >> 1 & 1, i >> 2));
        corner.z = clamp(corner.z, front + 0.5, front + VOLUME_SLICES - 0.5);
        sum += textureLod(meanVolume, corner / vec3(size), 0.0) / 8.0;
    }
    imageStore(smoothVolume, froxel, vec4(forSignedHalf(sum.xyz), forHalf(sum.aaa).r));
}
