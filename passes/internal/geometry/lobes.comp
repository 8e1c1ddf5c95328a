#version 460
// Writes GBufferG from the visibility buffer, as gbuffer.comp does the other targets.
#include "material.glsl"
#include "visible.glsl"

layout(rg32ui) uniform writeonly uimage2DArray gbufferG;

void resolve(ivec2 pixel, ClusterGroup group, uvec3 vertices, Barycentrics weights, Interpolants v) {
    if (!LOBES) return;
    uvec2 layers[LOBE_LAYERS] = packLobes(evaluateLobes(submeshes.at[group.submesh].material, v, metresPerUnit(instances.at[group.instance].toWorld)));
    for (int i = 0; i < LOBE_LAYERS; i++) imageStore(gbufferG, ivec3(pixel, i), layers[i].xyxy);
}
