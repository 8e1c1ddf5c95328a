#version 460
// Finds the nearest outlined surface in each of the scene's pixels, through any glass.
#include "fragment_surface.glsl"
#include "motion.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D sceneDepth;
uniform sampler2D gbufferA;
uniform sampler2D gbufferB;
uniform sampler2D gbufferF;
uniform sampler2D objectID;
readonly buffer LayerLists { uint lists[]; };
readonly buffer LayerPool { uvec4 pool[]; };
writeonly buffer Marks { uvec2 marks[]; }; // Its outline's colour or 0, and its motion in the output's pixels.

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    uint color = appearanceOf(uint(fetchScene(objectID, pixel).r)).outline;
    vec2 motion = fetchMotion(gbufferA, gbufferB, gbufferF, pixel, fetchDepth(sceneDepth, pixel));
    LayerList list = unpackList(enabled(FEATURE_LAYERS) ? lists[pixelIndex(pixel)] : 0u);
    uvec4 nearest = uvec4(0u);
    for (uint i = list.first; i < list.end && nearest.x == 0u; i += LAYER_STRIDE) {
        Fragment f = unpackFragment(pool[i]);
        uint own = appearanceOf(groups.at[f.group].instance).outline;
        if (own != 0u && isNoticed(f)) nearest = pool[i], color = own;
    }
    if (nearest.x != 0u) motion = motionOf(unpackFragment(nearest), pixel);
    marks[pixelIndex(pixel)] = uvec2(color, packHalf2x16(motion * vec2(frame.outputSize)));
}
