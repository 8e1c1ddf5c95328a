#version 460
// Writes GBufferG from the visibility buffer, as gbuffer.comp does the other targets.
#include "material.glsl"
#include "visible.glsl"

layout(rg32ui) uniform writeonly uimage2DArray gbufferG;

void resolve(ivec2 pixel, ClusterGroup group, uvec3 vertices, Barycentrics weights, Interpolants v) {
    if (!LOBES) return;
    mat3 m = transpose(mat3(instances.at[group.instance].toWorld));
    uvec2 layers[LOBE_LAYERS] = packLobes(evaluateLobes(submeshes.at[group.submesh].material, v, (length(m[0]) + length(m[1]) + length(m[2])) / 3.0));
    for (int i = 0; i < LOBE_LAYERS; i++) imageStore(gbufferG, ivec3(pixel, i), layers[i].xyxy);
}
