#version 460
// Copies a view's picture. A texture gets radiance. A mirror's stays pre-exposed, with its unlit coverage in alpha.
#include "color.glsl"
#include "unlit.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const bool IN_NITS = false;

readonly buffer ThisExposure { Exposure exposure; };
uniform sampler2D resolved;
uniform sampler2D resolvedUnlit;
layout(rgba16f) uniform writeonly image2D kept;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inOutput(pixel)) return;
    vec3 color = texelFetch(resolved, pixel, 0).rgb;
    float unlit = fetchUnlit(resolvedUnlit, pixel);
    imageStore(kept, pixel, IN_NITS ? vec4(forHalf(color * mix(1.0 / exposure.applied, 1.0, unlit)), 1.0) : vec4(color, unlit));
}
