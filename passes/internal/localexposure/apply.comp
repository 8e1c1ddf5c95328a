#version 460
// Takes each pixel toward middle grey, by the mean of its region.
#include "stops.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler3D grid;
layout(rgba16f) uniform writeonly image2D adapted;

layout(push_constant) uniform Constants { float strength; };

// The weight of middle grey in every mean. What is small, or has only just appeared, keeps its brightness.
const float PRIOR = 1.0;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inOutput(pixel)) return;
    vec3 color = texelFetch(resolved, pixel, 0).rgb;
    int slices = textureSize(grid, 0).z;
    vec2 sum = textureLod(grid, vec3((vec2(pixel) + 0.5) / vec2(frame.outputSize), stopsOf(color, slices) / float(slices) + 0.5), 0.0).xy;
    float gain = exp2(-strength * sum.x / max(sum.y, PRIOR));
    imageStore(adapted, pixel, vec4(forHalf(color * mix(gain, 1.0, fetchUnlit(resolvedUnlit, pixel))), 0.0));
}
