#version 460
// Tabulates the optical depth to space. Unlike transmittance, that interpolates well.
#include "air.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(rgba16f) uniform writeonly image2D table;

const float STEPS = 48.0;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 at = vec2(texel) / vec2(imageSize(table) - 1);
    float height = TOP * square(at.y), sine = mix(horizonAt(height), 1.0, square(at.x));
    AirRay r = AirRay(height, vec3(sqrt(max(1.0 - sine * sine, 0.0)), sine, 0.0), false, crossing(height, sine, TOP, 1.0));
    vec3 depth = vec3(0.0);
    for (float i = 0.0; i < STEPS; i++) {
        vec2 span = stepOn(r, i, STEPS);
        depth += mediumAt(placeOn(r, span.x).w).extinction * span.y;
    }
    imageStore(table, texel, vec4(forHalf(depth), 0.0));
}
