#version 460
// Samples one point of each sun from each pixel. In the G-buffer, a first dispatch settles the pixels that need no
// ray, and lists the others for the second, whose threads then all have one to trace. The front layer always needs one.
#include "receiver.glsl"
#include "sampler.glsl"
#include "shadow_ray.glsl"

const int SIDE = 8;

layout(local_size_x = SIDE, local_size_y = SIDE) in;

layout(constant_id = 0) const bool TRACES = false;

buffer RayCount { uint rayCount; };
buffer RayPixels { RayPixel rayPixels[]; };

// What the receiver would reflect of a sun that casts, with no shadow.
vec3 estimate(Light sun) {
    bool counts = sun.caster != 0u && shinesOn(sun.ignoredLayers, receiver.appearance);
    return sun.color * (counts ? responseTo(-sun.direction, sun.shape == SHAPE_POINT ? 0.0 : sun.extent) : 0.0);
}

// Returns false if it lacks a ray. Only one sun has cascades, and the verdict is theirs.
bool sampleSuns(ivec2 pixel, inout uint verdict, inout bool mapped) {
    ShadowSample s = ShadowSample(vec3(0.0), vec3(0.0), 0.0);
    uint suns = findReceiver(pixel) ? frame.suns : 0u;
    bool complete = true;
    for (uint i = 0u; i < suns; i++) {
        Light sun = lights[i];
        vec3 light = estimate(sun), l = normalize(basisAround(-sun.direction) * vec3(sun.extent * onDisc(ditherAt(pixel)), 1.0));
        if (light == vec3(0.0)) continue;
        int map = cascadeAt(sun, receiver.p, 0.0);
        mapped = mapped || map != NO_MAP;
        if (!TRACES && map != NO_MAP) {
            float blocker;
            verdict = testMap(map, -sun.direction, l, min(abs(tracing.ceiling - receiver.p.y) / max(l.y, 1e-6), tracing.span), blocker);
            // In a penumbra, a sample that the map settles is as noisy as a ray.
            if (verdict == HIDDEN) s.noise = max(s.noise, noiseIn(2.0 * sun.extent * blocker / receiver.pixel));
        }
        if (map != NO_MAP && verdict != UNSURE) s.shadowed += light * float(verdict == LIT);
        else if (TRACES) s.shadowed += traceShadow(light, l, 1e30, tracing.sunRay | rayToward(sun), sun.extent, map, s.noise);
        else if (isLeftToMap(map)) s.shadowed += light * shadowInMap(map, l);
        else complete = false;
    }
    for (uint i = 0u; i < suns; i++) s.whole += estimate(lights[i]); // Only now, so that it takes no registers from the rays.
    if (complete) storeSample(pixel, ShadowSample(ratioOf(s.shadowed, s.whole), sign(s.whole), s.noise));
    return complete;
}

void trace() {
    uint i = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * SIDE * SIDE + gl_LocalInvocationIndex, verdict = UNSURE;
    // Pixels that may share their rays are in different groups, so that those with none to trace end at once.
    ivec2 group = ivec2(gl_WorkGroupID.xy), pixel = (group & ~1) * SIDE + 2 * ivec2(gl_LocalInvocationID.xy) + (group & 1);
    if (ofFrontLayer() ? !takesSample(pixel, turnOfSharers()) : i >= rayCount) return;
    if (!ofFrontLayer()) {
        RayPixel listed = rayPixels[i];
        pixel = ivec2(listed.pixel & 0xffffu, listed.pixel >> 16), verdict = listed.rest & 3u, sharers = listed.rest >> 2;
    }
    bool mapped = false;
    sampleSuns(pixel, verdict, mapped);
}

shared uint listed, firstListed;
shared bool shares[SIDE * SIDE];

// A ray from something that sways meets it at rest, and so is only a sample of how deep the shade is there. Where no map
// shows more, those of 2×2 pixels take turns, as all do where rays are shed. It returns false if it is another's.
bool takeTurn(ivec2 pixel) {
    ivec2 turn = turnOfSharers() ^ pixel & 1;
    uint thread = gl_LocalInvocationIndex, own = turn.x | turn.y << 1;
    bool first = true;
    for (uint i = 1u; i < 4u && shares[thread]; i++) {
        if (shares[thread ^ (i & 1u) ^ (i >> 1) * SIDE]) sharers |= 1u << i, first = first && own < (own ^ i);
    }
    return first;
}

// A group's pixels stay together in the list, since their rays take much the same way.
void settleOrList() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    uint verdict = UNSURE;
    bool mapped = false, lacksRay = inScene(pixel) && !sampleSuns(pixel, verdict, mapped);
    shares[gl_LocalInvocationIndex] = lacksRay && ((tracing.flags & SWAYING_SHARES) != 0u && receiver.moves && !mapped || isShed(pixel) && showsOneSurface(pixel));
    if (gl_LocalInvocationIndex == 0u) listed = 0u;
    barrier();
    lacksRay = lacksRay && takeTurn(pixel);
    uint place = lacksRay ? atomicAdd(listed, 1u) : 0u;
    barrier();
    if (gl_LocalInvocationIndex == 0u && listed != 0u) firstListed = atomicAdd(rayCount, listed);
    barrier();
    if (lacksRay) rayPixels[firstListed + place] = RayPixel(pixel.x | pixel.y << 16, verdict | sharers << 2);
}

void main() {
    if (TRACES) trace();
    else settleOrList();
}
