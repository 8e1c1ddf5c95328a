#version 460
// Turns each block of a reflective shadow map into one virtual light, and each quadrant into another.
// A light is at the mean of what it stands for, weighted by flux, so it glides as the beam moves.
#include "bounce_map.glsl"
#include "falloff.glsl"

layout(local_size_x = BOUNCE_BLOCKS) in;

readonly buffer ReflectiveMaps { uint words[]; };
writeonly buffer VirtualLights { VirtualLight virtualLights[]; };

const int BLOCK = BOUNCE_SIZE / 8, IN_QUADRANT = BOUNCE_BLOCKS / 4;

shared VirtualLight blocks[BOUNCE_BLOCKS];

float weightOf(VirtualLight l) { return dot(l.flux, vec3(1.0)); }

// A disc's squared radius is twice the variance of its points.
VirtualLight merge(VirtualLight a, VirtualLight b) {
    float share = weightOf(b) / max(weightOf(a) + weightOf(b), 1e-30);
    a.spread = mix(a.spread, b.spread, share) + 2.0 * share * (1.0 - share) * dot(b.position - a.position, b.position - a.position);
    a.position = mix(a.position, b.position, share), a.normal = mix(a.normal, b.normal, share), a.flux += b.flux;
    return a;
}

VirtualLight lightOf(ivec2 texel) {
    uint first = firstWordOf(texel);
    Light light = flashlight.light;
    Reflector r = unpackReflector(uvec3(words[first], words[first + 1u], words[first + 2u]), light.range);
    mat4 rows = transpose(flashlight.worldToClip);
    float slope2 = 1.0 / dot(rows[0].xyz, rows[0].xyz);
    vec3 ray = light.direction + mat2x3(rows[0].xyz, rows[1].xyz) * ((vec2(texel) + 0.5) * 2.0 / BOUNCE_SIZE - 1.0) * slope2;
    float cosine = 1.0 / length(ray), steradians = slope2 * square(2.0 / BOUNCE_SIZE) * cosine * cosine * cosine, distance2 = square(r.distance / cosine);
    vec3 candela = candelaFrom(light, -ray * cosine, 0.0) * fade(light, -ray * cosine, distance2);
    return VirtualLight(light.position + ray * r.distance, steradians * distance2 / PI, r.normal, light.range, candela * r.color * steradians, 0u);
}

void main() {
    int i = int(gl_LocalInvocationIndex), quadrant = i / IN_QUADRANT;
    ivec2 corner = BLOCK * (4 * ivec2(quadrant & 1, quadrant >> 1) + ivec2(i & 3, i >> 2 & 3));
    VirtualLight sum = VirtualLight(flashlight.light.position, 1e-6, vec3(0.0), flashlight.light.range, vec3(0.0), 0u);
    for (int n = 0; n < BLOCK * BLOCK; n++) sum = merge(sum, lightOf(corner + ivec2(n % BLOCK, n / BLOCK)));
    uint first = gl_WorkGroupID.y * VIRTUAL_LIGHTS + quadrant * (1 + IN_QUADRANT);
    virtualLights[first + 1 + i % IN_QUADRANT] = blocks[i] = sum;
    barrier();
    if (i % IN_QUADRANT != 0) return;
    for (int n = 1; n < IN_QUADRANT; n++) sum = merge(sum, blocks[i + n]);
    virtualLights[first] = sum;
}
