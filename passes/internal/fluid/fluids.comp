#version 460
// Draws fluids into the G-buffer, in the tiles of one permutation.
#include "exposure.glsl"
#include "fluids.glsl"
#include "fluids_field.glsl"
#include "fluids_look.glsl"
#include "gbuffer.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

readonly buffer PermutationCounts { TileCount counts[FLUID_PERMUTATIONS]; };
readonly buffer PermutationLists { uint lists[]; };
layout(r11f_g11f_b10f) uniform image2D sceneColor;
layout(rgb10_a2) uniform image2D gbufferA;
layout(rgba8) uniform image2D gbufferB;
layout(rgba8) uniform image2D gbufferC;
layout(rg16) uniform writeonly image2D gbufferF;
layout(r32f) uniform image2D sceneDepth;

layout(push_constant) uniform Constants { uint planeCount, list; };

// Pixel is the G-buffer's, as the planes change it.
struct Pixel {
    Surface surface;
    vec3 emission;
    float depth;
    bool painted, replaced;
};

Pixel load(ivec2 pixel) {
    Pixel p = Pixel(blankSurface(), vec3(0.0), imageLoad(sceneDepth, pixel).r, false, false);
    if (p.depth > 0.0) {
        vec4 b = swapRedBlue(imageLoad(gbufferB, pixel)), c = swapRedBlue(imageLoad(gbufferC, pixel));
        p.surface = unpackSurface(Texel(imageLoad(gbufferA, pixel), b, c, vec4(0.0), vec4(0.0), vec2(0.0)));
        p.emission = imageLoad(sceneColor, pixel).rgb;
    }
    return p;
}

void paint(inout Pixel p, ivec2 pixel, Plane plane, vec2 at, float depth) {
    Field f = fieldAt(plane, at);
    Coat dense = body(f, p.surface.baseColor), c = over(dense, trails(f));
    if (has(FLUID_STEAM)) c = over(steam(f), c);

    // What is thin is mixed into the surface behind it. Where that cannot be, it takes a share of the pixels.
    bool mixes = p.surface.model != MODEL_UNLIT && p.surface.model != MODEL_HAIR && (p.surface.mask & BAKED) == 0u;
    if (!mixes) c.cover = float(dense.cover > 0.5 || c.cover > max(gradientNoise(vec2(pixel), frame.sequence), 0.02));
    if (dense.cover > 0.5 || !mixes && c.cover > 0.0) {
        vec2 was = at - f.flow / max(f.water + f.lava + f.rock + f.ice, 1e-6) * plane.cellsPerMetre * plane.seconds;
        p.surface.model = MODEL_DEFAULT, p.surface.mask = HAS_VELOCITY, p.surface.castsContactShadow = false;
        p.surface.velocity = motionFrom(vec2(pixel) + 0.5, plane.toPreviousClip * vec4(was, 0.0, 1.0));
        p.depth = depth, p.replaced = true;
    }
    if (c.cover > 0.0) {
        vec3 facing = direction(cross(plane.right, plane.up));
        if (dot(facing, worldVector(viewToEye(viewPosition(pixel, depth)))) < 0.0) facing = -facing;
        p.surface.normal = direction(mix(p.surface.normal, direction(mat3(plane.right, plane.up, facing) * c.normal), c.cover));
        p.surface.baseColor = mix(p.surface.baseColor, c.color, c.cover);
        p.surface.roughness = mix(p.surface.roughness, c.roughness, c.cover);
        p.surface.metallic *= 1.0 - c.cover;
        p.surface.specular = mix(p.surface.specular, 0.5, c.cover);
        p.surface.ao = mix(p.surface.ao, 1.0, c.cover);
        p.emission = mix(p.emission, c.glow * plane.glow * preExposure(), c.cover);
        p.painted = true;
    }
}

void main() {
    uint place = gl_WorkGroupID.y * TILE_ROW + gl_WorkGroupID.x;
    if (place >= counts[list].tiles) return;
    uint tile = lists[place * FLUID_PERMUTATIONS + list];
    ivec2 pixel = ivec2(tile & 0xffffu, tile >> 16) * TILE_SIZE + ivec2(gl_LocalInvocationID.xy);
    if (!inScene(pixel)) return;

    Pixel p = load(pixel);
    for (uint i = 0u; i < planeCount; i++) {
        vec2 at;
        float depth = hitPlane(planes[i], pixel, at);
        if (depth > p.depth) paint(p, pixel, planes[i], at, depth);
    }
    if (!p.painted) return;
    Texel t = packSurface(p.surface);
    imageStore(sceneColor, pixel, vec4(forR11G11B10(p.emission), 0.0));
    imageStore(gbufferA, pixel, t.a);
    imageStore(gbufferB, pixel, swapRedBlue(t.b));
    imageStore(gbufferC, pixel, swapRedBlue(t.c));
    if (!p.replaced) return;
    imageStore(gbufferF, pixel, vec4(t.f, 0.0, 0.0));
    imageStore(sceneDepth, pixel, vec4(p.depth));
}
