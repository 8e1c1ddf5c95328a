// The G-buffer as an input. A shader pays only for those that it reads.
#include "frame.glsl"
#include "gbuffer.glsl"

uniform sampler2D sceneDepth;
uniform sampler2D gbufferA;
uniform sampler2D gbufferB;
uniform sampler2D gbufferC;
uniform sampler2D gbufferD;
uniform sampler2D gbufferE;
uniform sampler2D gbufferF;
layout(binding = 60) uniform usampler2DArray gbufferG;

// Reads a pixel that is not sky. Of the selective targets, it reads only those in wanted.
Surface fetchSurface(ivec2 pixel, uint wanted) {
    Texel t = Texel(fetchScene(gbufferA, pixel), fetchScene(gbufferB, pixel), fetchScene(gbufferC, pixel), vec4(0.0), vec4(1.0), vec2(0.5));
    wanted &= unpackMask(t.a, t.b);
    if ((wanted & HAS_CUSTOM) != 0u) t.d = fetchScene(gbufferD, pixel);
    if ((wanted & HAS_SHADOWS) != 0u) t.e = fetchScene(gbufferE, pixel);
    if ((wanted & HAS_VELOCITY) != 0u) t.f = fetchScene(gbufferF, pixel).rg;
    return unpackSurface(t);
}

// The same, with its lobes.
Surface fetchWholeSurface(ivec2 pixel, uint wanted) {
    Surface s = fetchSurface(pixel, wanted);
    if (hasLobes(s)) s.lobes = fetchLobes(gbufferG, clamp(pixel, ivec2(0), frame.sceneSize - 1));
    return s;
}
