// The volume of indirect light: a grid of froxels over the view, for all that is not in the G-buffer.
// Its texture has three parts, one behind another: the mean bounced light with the share of the sky that is
// open, and the first moments of that light's luminance and of that share.
#ifndef LIGHT_VOLUME_GLSL
#define LIGHT_VOLUME_GLSL
#include "color.glsl"
#include "frame.glsl"

// Slices are evenly spaced in the logarithm of their distance, from 0 to 1.
float volumeDepth(float distance, vec2 range) { return log2(max(distance / range.x, 1.0)) / range.y; }
float volumeDistance(float depth) { return frame.volumeRange.x * exp2(depth * frame.volumeRange.y); }

// A point's place on the screen, and its depth.
vec3 volumePlace(vec3 p) {
    vec3 view = (frame.worldToView * vec4(p, 1.0)).xyz;
    if (!orthographic()) view.z = min(view.z, -frame.near);
    return vec3(screenUV(imagePoint(view)), volumeDepth(-view.z, frame.volumeRange));
}

mat3x4 readVolume(sampler3D volume, vec2 uv, float depth) {
    float z = clamp(depth, 0.5 / VOLUME_SLICES, 1.0 - 0.5 / VOLUME_SLICES) / 3.0;
    return mat3x4(textureLod(volume, vec3(uv, z), 0.0), textureLod(volume, vec3(uv, z + 1.0 / 3.0), 0.0), textureLod(volume, vec3(uv, z + 2.0 / 3.0), 0.0));
}

#endif
