#version 460
// Shades hair from its packed form. hair_test.go has the same rows.
#include "hair.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer Cases { vec4 cases[][6]; }; // Targets B to E, then the directions to the eye and the light.
layout(binding = 1, rgba32f) writeonly uniform image2D radiance;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    vec4 r[6] = cases[p.y * imageSize(radiance).x + p.x];
    Surface s = unpackSurface(Texel(vec4(1.0, 0.5, 0.5, 1.0 / 3.0), r[0], r[1], r[2], r[3], vec2(0.5)));
    imageStore(radiance, p, vec4(reflectOffHair(s.strand, s.baseColor, r[4].xyz, r[5].xyz), 0.0));
}
