#version 460
// Stands the nearest solid translucent surface in the G-buffer, unlit, with its own depth and motion.
// TAA and motion blur then follow it, and a lens can focus on it.
#include "fragment_surface.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

readonly buffer LayerLists { uint lists[]; };
readonly buffer LayerPool { uvec4 pool[]; };
layout(rgb10_a2) uniform writeonly image2D gbufferA;
layout(rgba8) uniform writeonly image2D gbufferB;
layout(rgba8) uniform writeonly image2D gbufferC;
layout(rg16) uniform writeonly image2D gbufferF;
layout(r32f) uniform writeonly image2D sceneDepth;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    LayerList list = unpackList(lists[pixelIndex(pixel)]);
    Fragment solid = unpackFragment(uvec4(0u));
    for (uint i = list.first; i < list.end && solid.depth == 0.0; i += LAYER_STRIDE) {
        Fragment f = unpackFragment(pool[i]);
        if (f.alpha == 1.0 && isSolid(f, submeshes.at[groups.at[f.group].submesh].material)) solid = f;
    }
    if (solid.depth == 0.0) return;

    imageStore(sceneDepth, pixel, vec4(solid.depth));
    FragmentSurface at = surfaceOf(solid, vec2(pixel) + 0.5);
    Surface s = blankSurface();
    s.normal = direction(at.v.front ? at.v.normal : -at.v.normal), s.baseColor = materials.at[at.material].baseColor.rgb;
    s.mask = HAS_VELOCITY, s.velocity = motionOf(solid, pixel);
    Texel t = packSurface(s);
    imageStore(gbufferA, pixel, t.a);
    imageStore(gbufferB, pixel, swapRedBlue(t.b));
    imageStore(gbufferC, pixel, swapRedBlue(t.c));
    imageStore(gbufferF, pixel, vec4(t.f, 0.0, 0.0));
}
