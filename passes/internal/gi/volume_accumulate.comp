#version 460
// Adds each froxel's samples to the mean that its place had. That counts its frames beside its first moment.
#include "exposure.glsl"
#include "gather.glsl"
#include "light_volume.glsl"

layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;

readonly buffer VolumeSamples { mat3x4 volumeSamples[]; };
uniform sampler3D lastVolume;
uniform sampler2D lastChange;
layout(rgba16f) uniform writeonly image3D meanVolume;

layout(push_constant) uniform Constants {
    ivec2 grid;
    uint samples;
    int stride;
    float memory; // In frames. It is 0 if there is no history.
};

void main() {
    ivec3 froxel = ivec3(gl_GlobalInvocationID);
    if (!inGrid(froxel.xy, grid)) return;
    mat3x4 now = mat3x4(0.0), past = mat3x4(0.0);
    uint first = samples * (froxel.x + grid.x * (froxel.y + grid.y * froxel.z));
    for (uint i = 0u; i < samples; i++) now += volumeSamples[first + i] / float(samples);

    vec3 place = (vec3(froxel) + 0.5) / vec3(grid, VOLUME_SLICES);
    vec4 was = frame.viewToPreviousClip * vec4(viewPoint(place.xy * vec2(frame.sceneSize) + frame.jitter, volumeDistance(place.z)), 1.0);
    float count = 1.0;
    if (memory > 0.0 && was.w > 0.0) {
        vec2 uv = was.xy / was.w * 0.5 + 0.5;
        past = readVolume(lastVolume, uv, volumeDepth(orthographic() ? viewDistance(was.z) : was.w, frame.previousVolumeRange));
        // What comes into view starts from its neighbour, and soon forgets it.
        count = min(past[1].w + 1.0, min(uv == saturate(uv) ? memory : 4.0, memoryDuring(changeAt(lastChange, uv, frame.previousSceneSize, stride))));
        past[0].rgb *= historyGain(), past[1] *= historyGain();
    }
    for (int part = 0; part < 3; part++) {
        vec4 mean = mix(past[part], now[part], 1.0 / count);
        imageStore(meanVolume, froxel + ivec3(0, 0, part * VOLUME_SLICES), vec4(forSignedHalf(mean.xyz), part == 1 ? count : forHalf(mean.aaa).r));
    }
}
