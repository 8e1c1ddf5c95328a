#version 460
// Samples one point of each sun from each pixel.
#include "receiver.glsl"
#include "sampler.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), group = ivec2(gl_WorkGroupID.xy);
    // Pixels that may share their rays are in different groups, so that those with none to trace end at once.
    if (ofFrontLayer()) pixel = (group & ~1) * 8 + 2 * ivec2(gl_LocalInvocationID.xy) + (group & 1);
    if (!takesSample(pixel, ivec2(tracing.clock ^ tracing.clock >> 1, tracing.clock) & 1)) return;
    ShadowSample s = ShadowSample(vec3(0.0), vec3(0.0), 0.0);
    uint suns = findReceiver(pixel) ? frame.suns : 0u;
    vec2 point = onDisc(ditherAt(pixel));
    for (uint i = 0u; i < suns; i++) {
        Light sun = lights[i];
        vec3 light = sun.color * responseTo(-sun.direction, sun.shape == SHAPE_POINT ? 0.0 : sun.extent), l = normalize(basisAround(-sun.direction) * vec3(sun.extent * point, 1.0));
        if (sun.caster == 0u || !shinesOn(sun.ignoredLayers, receiver.appearance) || light == vec3(0.0)) continue;
        int map = cascadeAt(sun, receiver.p, 0.0);
        uint verdict = map == NO_MAP ? UNSURE : testMap(map, -sun.direction, l, min(abs(tracing.ceiling - receiver.p.y) / max(l.y, 1e-6), tracing.span));
        s.shadowed += light * (verdict == UNSURE ? traceShadow(l, 1e30, tracing.sunRay | rayToward(sun), sun.extent, map, s.noise) : vec3(verdict == LIT));
        s.whole += light;
    }
    storeSample(pixel, ShadowSample(ratioOf(s.shadowed, s.whole), sign(s.whole), s.noise));
}
