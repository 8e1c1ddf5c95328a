#version 460
// Traces the rays that lamps.comp has dealt out, and adds the light that gets through to the samples.
#define SHADOWED_ACCESS
#include "receiver.glsl"
#include "lamp_picks.glsl"
#include "shadow_ray.glsl"

layout(local_size_x = TILE_SIZE / 2, local_size_y = TILE_SIZE / 2) in;

uniform usampler2DArray picks;
buffer Seen { uint seen[]; };

void main() {
    ivec2 tile = ivec2(gl_WorkGroupID.xy / 2u), pixel = tile * TILE_SIZE + pixelInTile(gl_WorkGroupID.x % 2u + gl_WorkGroupID.y % 2u * 2u, gl_LocalInvocationIndex);
    Pick pick = unpackPick(texelFetch(picks, ivec3(min(pixel, frame.sceneSize - 1), 0), 0));
    if (!inScene(pixel) || pick.light == vec3(0.0)) return;
    sharers = pick.forAllFour ? ALL_FOUR : ALONE;
    findReceiver(pixel);
    vec4 sum = imageLoad(sampledShadowed, pixel);
    for (uint ray = 0u; pick.light != vec3(0.0); pick = unpackPick(++ray < max(tracing.exactLamps, tracing.rays) ? texelFetch(picks, ivec3(pixel, ray), 0) : uvec4(0u))) {
        Light lamp = lights[pick.lamp];
        LampPoint point = pointOf(pick, pixel, ray);
        vec3 light = traceShadow(pick.light, point.l, point.distance, RAY_TO_LAMP | rayToward(lamp), lamp.extent / point.distance, mapToward(lamp, lamp.position - receiver.p), sum.a);
        sum.rgb += light * RATIO_SCALE;
        if (light != vec3(0.0)) atomicOr(seen[tileIndex(tile) * SEEN_WORDS + wordOf(pick.lamp)], bitOf(pick.lamp));
    }
    storeForSharers(pixel, sum, vec3(0.0), false);
}
