#version 460
// Samples the wind at a grid of points, which wind_test.go knows too.
#include "layout.glsl"

layout(binding = 0) readonly buffer Shelter { float lees[]; };
#define LEES lees
#include "wind.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 1, rgba32f) uniform writeonly image2D velocities;

// After the shelter's cells come the fields, one for each row.
layout(binding = 0) readonly buffer Fields { layout(offset = 4 * SHELTER_SIDE * SHELTER_SIDE * SHELTER_HEADINGS) Wind winds[]; };

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec3 p = vec3(at.x % 16, at.x % 7, at.x / 16) * vec3(1.375, 0.625, 1.375) - vec3(10.0, 0.25, 10.0);
    imageStore(velocities, at, vec4(windAt(winds[at.y], p), 0.0));
}
