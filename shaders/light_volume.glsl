// The volume of indirect light: a grid of froxels over the view, for all that is not in the G-buffer.
// Its texture has three parts, one behind another: the mean bounced light with the share of the sky that is
// open, and the first moments of that light's luminance and of that share.
#include "color.glsl"
#include "frame.glsl"

// Slices are evenly spaced in the logarithm of their distance, from 0 to 1.
float volumeDepth(float distance, vec2 range) { return log2(max(distance / range.x, 1.0)) / range.y; }
float volumeDistance(float depth) { return frame.volumeRange.x * exp2(depth * frame.volumeRange.y); }

mat3x4 readVolume(sampler3D volume, vec2 uv, float depth) {
    float z = clamp(depth, 0.5 / VOLUME_SLICES, 1.0 - 0.5 / VOLUME_SLICES) / 3.0;
    return mat3x4(textureLod(volume, vec3(uv, z), 0.0), textureLod(volume, vec3(uv, z + 1.0 / 3.0), 0.0), textureLod(volume, vec3(uv, z + 2.0 / 3.0), 0.0));
}

// What a matte surface that faces n would see: pre-exposed bounced light, and in alpha its share of the sky.
vec4 indirectLight(sampler3D volume, vec3 p, vec3 n) {
    vec3 view = (frame.worldToView * vec4(p, 1.0)).xyz;
    if (!orthographic()) view.z = min(view.z, -frame.near);
    mat3x4 v = readVolume(volume, screenUV(imagePoint(view)), volumeDepth(-view.z, frame.volumeRange));
    return vec4(v[0].rgb * max(1.0 + 2.0 * dot(v[1].xyz, n) / max(luminance(v[0].rgb), 1e-12), 0.0), saturate(v[0].a + 2.0 * dot(v[2].xyz, n)));
}
