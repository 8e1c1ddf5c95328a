#version 460
// Finds how each output pixel is blurred: half of its motion while the shutter is open (xy), its
// distance (z), and the radius of its circle of confusion (w), which is negative before the focus.
// It also finds the longest motion and the widest near circle in each tile.
#include "motion.glsl"
#include "types.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

uniform sampler2D sceneDepth;
uniform sampler2D gbufferA;
uniform sampler2D gbufferB;
uniform sampler2D gbufferF;
layout(rgba16f) uniform writeonly image2D blurs;
layout(rgba16f) uniform writeonly image2D tileBlurs;

layout(push_constant) uniform Constants { Lens lens; };

shared uint longest, widest;

float circleAt(float depth) {
    return clamp(lens.defocus * (1.0 - lens.focus / max(viewDistance(depth), 1e-4)), -lens.widestBlur, lens.widestBlur);
}

void main() {
    if (gl_LocalInvocationIndex == 0u) longest = 0u, widest = 0u;
    barrier();

    // TAA has softened edges outward, so a pixel beside a nearer surface moves with that.
    ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), frame.outputSize - 1), center = scenePixel(pixel), source = center;
    float own = fetchDepth(sceneDepth, center), depth = own;
    for (int i = 0; i < 4; i++) {
        ivec2 side = center + ((i & 1) * 2 - 1) * ivec2(i >> 1, 1 - (i >> 1));
        float there = fetchDepth(sceneDepth, side);
        if (there > 1.02 * depth) depth = there, source = side;
    }
    vec2 motion = fetchMotion(gbufferA, gbufferB, gbufferF, source, depth);
    if (within(lens.jumped, source)) { // A jump has no path to blur along.
        vec2 still = cameraMotion(source, depth);
        if (length(still) < length(motion)) motion = still;
    }
    motion *= 0.5 * lens.shutter * vec2(frame.outputSize);
    motion /= max(length(motion) / lens.widestBlur, 1.0);
    float distance = clamp(viewDistance(depth), 1e-4, 60000.0);
    // It keeps some of its own blur, or a sharp edge would be ringed with sharp background.
    float circle = mix(circleAt(depth), circleAt(own), circleAt(depth) < -1.0 ? 0.0 : 0.2);
    if (inOutput(ivec2(gl_GlobalInvocationID.xy))) imageStore(blurs, pixel, vec4(motion, distance, circle));

    // With the length in the high bits, the largest word is the longest motion.
    float turn = motion == vec2(0.0) ? 0.0 : fract(atan(motion.y, motion.x) / (2.0 * PI));
    atomicMax(longest, packUnorm2x16(vec2(turn, length(motion) / lens.widestBlur)));
    if (circle < 0.0) atomicMax(widest, floatBitsToUint(-circle));
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;
    vec2 polar = unpackUnorm2x16(longest) * vec2(2.0 * PI, lens.widestBlur);
    imageStore(tileBlurs, ivec2(gl_WorkGroupID.xy), vec4(polar.y * vec2(cos(polar.x), sin(polar.x)), 0.0, uintBitsToFloat(widest)));
}
