#version 460
// Writes the G-buffer from the visibility buffer, for one batch, in the tiles where it is seen.
#include "material.glsl"
#include "clusters.glsl"
#include "deferred.glsl"
#include "interpolate.glsl"

layout(local_size_x = TILE_SIZE / 2, local_size_y = TILE_SIZE / 2) in;

layout(binding = 32) readonly buffer States { uint states[]; };
layout(binding = 33) readonly buffer VisibilityBuffer { uvec2 visibility[]; };
layout(binding = 34) readonly buffer BatchRanges { uint listed; BatchTiles ranges[]; };
layout(binding = 35) readonly buffer BatchTileList { uint list[]; };
layout(binding = 36, r11f_g11f_b10f) uniform writeonly image2D sceneColor;
layout(binding = 37, rgb10_a2) uniform writeonly image2D gbufferA;
layout(binding = 38, rgba8) uniform writeonly image2D gbufferB;
layout(binding = 39, rgba8) uniform writeonly image2D gbufferC;
layout(binding = 40, rgba8) uniform writeonly image2D gbufferD;
layout(binding = 41, rgba8) uniform writeonly image2D gbufferE;
layout(binding = 42, rg16) uniform writeonly image2D gbufferF;

layout(push_constant) uniform DrawBlock { Draw draw; };

void store(ivec2 pixel, vec3 emission, Texel t) {
    uint mask = unpackMask(t.a, t.b);
    imageStore(sceneColor, pixel, vec4(emission, 0.0));
    imageStore(gbufferA, pixel, t.a);
    imageStore(gbufferB, pixel, swapRedBlue(t.b));
    imageStore(gbufferC, pixel, swapRedBlue(t.c));
    if ((mask & HAS_CUSTOM) != 0u) imageStore(gbufferD, pixel, swapRedBlue(t.d));
    if ((mask & HAS_SHADOWS) != 0u) imageStore(gbufferE, pixel, swapRedBlue(t.e));
    if ((mask & HAS_VELOCITY) != 0u) imageStore(gbufferF, pixel, vec4(t.f, 0.0, 0.0));
}

void resolve(ivec2 pixel, uint id, ClusterGroup group) {
    uint cluster = firstClusterOf(group, levelOf(states[groupOf(id)])) + bitfieldExtract(id, TRIANGLE_BITS, CLUSTER_BITS);
    uvec3 vertices = verticesOf(group, clusters.at[cluster].firstIndex + 3u * bitfieldExtract(id, 0, TRIANGLE_BITS));
    mat3x4 toWorld = instances.at[group.instance].toWorld;
    vec2 point = vec2(pixel) + 0.5, velocity = vec2(0.0);
    Barycentrics weights = barycentrics(clipCorners(frame.worldToClip, toWorld, vertices), point, frame.sceneSize);
    Interpolants v = interpolate(toWorld, vertices, weights, frame.textureScale);
    v.front = (draw.flags & BATCH_DOUBLE_SIDED) == 0u || weights.counterClockwise != ((draw.flags & BATCH_MIRRORED) != 0u);

    bool moving = isMoving(group), contact = (instances.at[group.instance].flags & INSTANCE_CONTACT_SHADOW) != 0u;
    if (moving || ONLY_MODEL == MODEL_HAIR) {
        velocity = motionFrom(point, mat3x4(previousClipOf(group, vertices.x), previousClipOf(group, vertices.y), previousClipOf(group, vertices.z)) * weights.at);
    }
    vec3 emission;
    uint m = submeshes.at[group.submesh].material, place = instances.at[group.instance].flags >> INSTANCE_PLACE_SHIFT;
    Texel t = deferredTexel(m, v, evaluateBaseColor(m, v).rgb, place, contact, moving, velocity, emission);
    store(pixel, emission, t);
}

void main() {
    ivec2 inTile = ivec2(gl_WorkGroupID.x & 1u, gl_WorkGroupID.x >> 1) * (TILE_SIZE / 2) + ivec2(gl_LocalInvocationID.xy);
    for (uint i = gl_WorkGroupID.y; i < ranges[draw.batch].tiles; i += gl_NumWorkGroups.y) {
        uint tile = list[ranges[draw.batch].first + i];
        ivec2 pixel = ivec2(tile & 0xffffu, tile >> 16) * TILE_SIZE + inTile;
        uvec2 nearest = inScene(pixel) ? visibility[pixel.y * frame.sceneSize.x + pixel.x] : uvec2(0u);
        if (nearest.y != 0u && groups.at[groupOf(nearest.x)].batch == draw.batch) resolve(pixel, nearest.x, groups.at[groupOf(nearest.x)]);
    }
}
