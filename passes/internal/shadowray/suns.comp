#version 460
// Samples one point of each sun from each pixel. The first dispatch settles the pixels that need no ray, and
// lists the others for the second, whose threads then all have one to trace.
#include "receiver.glsl"
#include "sampler.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const bool TRACES = false;

buffer RayCount { uint rayCount; };
buffer RayPixels { uint rayPixels[]; }; // Each has a column, a row, and the verdict of the cascades.

const int COORDINATE_BITS = 15;

// Returns false if it lacks a ray. Only one sun has cascades.
bool sampleSuns(ivec2 pixel, inout uint verdict) {
    if (!takesSample(pixel, ivec2(tracing.clock ^ tracing.clock >> 1, tracing.clock) & 1)) return true;
    ShadowSample s = ShadowSample(vec3(0.0), vec3(0.0), 0.0);
    uint suns = findReceiver(pixel) ? frame.suns : 0u;
    vec2 point = onDisc(ditherAt(pixel));
    bool complete = true;
    for (uint i = 0u; i < suns; i++) {
        Light sun = lights[i];
        vec3 light = sun.color * responseTo(-sun.direction, sun.shape == SHAPE_POINT ? 0.0 : sun.extent), l = normalize(basisAround(-sun.direction) * vec3(sun.extent * point, 1.0));
        if (sun.caster == 0u || !shinesOn(sun.ignoredLayers, receiver.appearance) || light == vec3(0.0)) continue;
        int map = cascadeAt(sun, receiver.p, 0.0);
        if (!TRACES && map != NO_MAP) verdict = testMap(map, -sun.direction, l, min(abs(tracing.ceiling - receiver.p.y) / max(l.y, 1e-6), tracing.span));
        if (map != NO_MAP && verdict != UNSURE) s.shadowed += light * float(verdict == LIT);
        else if (TRACES) s.shadowed += light * traceShadow(l, 1e30, tracing.sunRay | rayToward(sun), sun.extent, map, s.noise);
        else if (isLeftToMap(map)) s.shadowed += light * shadowInMap(map, l);
        else complete = false;
        s.whole += light;
    }
    if (complete) storeSample(pixel, ShadowSample(ratioOf(s.shadowed, s.whole), sign(s.whole), s.noise));
    return complete;
}

void traceListed() {
    uint i = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 64u + gl_LocalInvocationIndex;
    if (i >= rayCount) return;
    uint entry = rayPixels[i], verdict = entry >> 2 * COORDINATE_BITS;
    sampleSuns(ivec2(bitfieldExtract(entry, 0, COORDINATE_BITS), bitfieldExtract(entry, COORDINATE_BITS, COORDINATE_BITS)), verdict);
}

shared uint listed, firstListed;

// A group's pixels stay together in the list, since their rays take much the same way.
void settleOrList() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), group = ivec2(gl_WorkGroupID.xy);
    // Pixels that may share their samples are in different groups, so that those with none to take end at once.
    if (ofFrontLayer()) pixel = (group & ~1) * 8 + 2 * ivec2(gl_LocalInvocationID.xy) + (group & 1);
    if (gl_LocalInvocationIndex == 0u) listed = 0u;
    barrier();
    uint verdict = UNSURE;
    bool settled = sampleSuns(pixel, verdict);
    uint place = settled ? 0u : atomicAdd(listed, 1u);
    barrier();
    if (gl_LocalInvocationIndex == 0u && listed != 0u) firstListed = atomicAdd(rayCount, listed);
    barrier();
    if (!settled) rayPixels[firstListed + place] = pixel.x | pixel.y << COORDINATE_BITS | verdict << 2 * COORDINATE_BITS;
}

void main() {
    if (TRACES) traceListed();
    else settleOrList();
}
