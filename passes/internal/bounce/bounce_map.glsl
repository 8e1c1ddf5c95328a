// A texel of a reflective shadow map is three words. Each has the nearness in its high half, so
// that atomicMax leaves the nearest surface in all of them. Zero is empty.
#include "frame.glsl"
#include "types.glsl"

layout(std140) uniform Flashlights { Flashlight flashlights[MAX_FLASHLIGHTS]; };
#define flashlight flashlights[gl_WorkGroupID.y]

const float BOUNCE_OCTAVES = 16.0; // Of distance, down from the light's range.

struct Reflector {
    float distance; // Along the light's axis.
    vec3 normal, color;
};

uint firstWordOf(ivec2 texel) { return 3u * ((gl_WorkGroupID.y * BOUNCE_SIZE + texel.y) * BOUNCE_SIZE + texel.x); }

uvec3 packReflector(Reflector r, float range) {
    uint nearness = uint(1.5 + 65534.0 * saturate(log2(range / r.distance) / BOUNCE_OCTAVES)), color = packUnorm4x8(vec4(sqrt(r.color), 0.0));
    return nearness << 16 | uvec3(color & 0xffffu, color >> 16, packSnorm4x8(vec4(encodeOctahedral(r.normal), 0.0, 0.0)));
}

Reflector unpackReflector(uvec3 words, float range) {
    vec3 root = unpackUnorm4x8(words.x & 0xffffu | words.y << 16).rgb;
    return Reflector(range * exp2((1.0 - float(words.x >> 16)) / 65534.0 * BOUNCE_OCTAVES), decodeOctahedral(unpackSnorm4x8(words.z).xy), root * root);
}
