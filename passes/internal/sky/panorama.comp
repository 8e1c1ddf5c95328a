#version 460
// Draws the sky that lights the scene. It has no sun, which is one of the lights, and no stars.
#include "color.glsl"
#include "sky.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(rgba16f) uniform writeonly image2D panorama;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 angles = PI * ((vec2(texel) + 0.5) / vec2(imageSize(panorama)) * vec2(2.0, 1.0) - vec2(1.0, 0.0));
    vec3 d = vec3(sin(angles.y) * sin(angles.x), cos(angles.y), -sin(angles.y) * cos(angles.x));
    imageStore(panorama, texel, vec4(forHalf(cloudySky(d).rgb), 0.0));
}
