#version 460
// Lights each pixel's translucent fragments, and leaves layers in their places. The last dispatch also composites
// the pixels in which none of them bends the view.
int shadowFilter; // A layer that is half hidden gets the narrowest.
#define SHADOW_FILTER shadowFilter
float distanceBehind();
#define DISTANCE_BEHIND distanceBehind()
#include "aerial.glsl"
#include "composite.glsl"
#include "fog.glsl"
#include "fragment_surface.glsl"
#include "glass_exit.glsl"
#include "shading.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 32) readonly buffer LayerLists { uint lists[]; };
layout(binding = 33) buffer LayerPool { uvec4 pool[]; };
layout(binding = 34) uniform sampler2D froxels;
layout(binding = 35) uniform sampler2D frontLayer;
layout(binding = 36) uniform sampler2D frontReflections;
layout(binding = 37) uniform sampler2D frontSunShadows;
layout(binding = 38) uniform sampler2D frontLampShadows;
layout(binding = 39, rg16f) uniform writeonly image2D strongestMotion; // In the output's pixels, of the layer that counts most.
layout(binding = 46) uniform sampler2D glassExits;
layout(binding = 47) readonly buffer LayerLimits { float opaqueDistances[]; };

layout(push_constant) uniform Constants { uint batch; }; // The one that it does, or ANY_BATCH for all that is left.

layout(constant_id = 0) const bool NO_GLASS = false; // Set if no layer transmits, or has a custom material.

// Nothing shows behind layers that let less than this through.
const float HIDDEN = 1e-4;

float shadedDepth;

// From the layer that is being shaded to the opaque surface, along the view.
float distanceBehind() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    return clamp(opaqueDistances[pixelIndex(pixel)] - viewDistance(shadedDepth), 0.0, 1e9) / viewToEye(viewPoint(vec2(pixel) + 0.5, 1.0)).z;
}

// The back of a leaf has had no ray.
TracedShadows tracedShadows(Shading at, ivec2 pixel, bool isFront) {
    if (!enabled(FEATURE_FRONT_SHADOWS) || at.backlit || !isFront) return shadowsInVolume(at.p, false);
    vec3 suns = fetchScene(frontSunShadows, pixel).rgb / RATIO_SCALE;
    return packShadows(suns, suns, fetchScene(frontLampShadows, pixel).rgb / RATIO_SCALE, true);
}

// The pre-exposed radiance in the top layer's lobe. The front layer's rays know only round ones.
vec3 reflectedLight(Shading at, Around around, ivec2 pixel, bool isFront) {
    Gloss g = topGloss(at.s);
    vec3 estimate = glossyAround(around, at.n, glossyRadiance(around.live, g, at.v)) * preExposure();
    if (!enabled(FEATURE_FRONT_LAYER) || !isFront) return estimate;
    vec4 traced = fetchScene(frontReflections, pixel);
    float share = tracedShare(g.roughness, 0.0) * saturate(1.0 - 4.0 * g.anisotropy);
    return traced.a < 0.0 ? estimate : mix(estimate, traced.rgb + (1.0 - traced.a) * glossySky(lobeDirection(g.n, at.v, g.roughness), g.roughness) * preExposure(), share);
}

// How far across the image a ray has gone when it has crossed a volume.
vec2 refractionOffset(Shading at, vec3 n, vec2 point, float ior, float thickness) {
    vec3 leaves = (frame.worldToView * vec4(at.p + refract(-at.v, n, 1.0 / ior) * thickness, 1.0)).xyz;
    return thickness > 0.0 && (leaves.z < 0.0 || orthographic()) ? imagePoint(leaves) - point : vec2(0.0);
}

// How far a ray goes through an open volume whose bed is parallel to its surface, and for how much of
// that it is bent, so that it stays near its pixel in deep water.
vec2 crossOpenVolume(Shading at, vec3 plane, float ior) {
    const float MOST_BENT = 2.0;
    float cosine = abs(dot(at.v, direction(plane))), crossed = distanceBehind() * max(cosine, 0.02) * inversesqrt(max(1.0 - (1.0 - square(cosine)) / square(ior), 1e-4));
    return vec2(crossed, crossed * MOST_BENT / (crossed + MOST_BENT));
}

// To light a layer takes all the registers that there are, so the rest of a pixel's work waits in shared memory.
struct Progress {
    LayerSum sum;    // Of the layers so far.
    uvec3 strongest; // The fragment of the one that counts most, or 0.
    uint end;        // Of its list.
    float most;      // Its share of the pixel.
};

// Unless materials are plain, so does the layer itself. That takes a barrier, or compilers would keep it in registers as well.
struct Waiting {
    uvec3 fragment;
    uint place; // In the pool.
    Layer layer; // Its light is what it emits.
    float coverage;
    vec2 point;
};

shared Progress progresses[gl_WorkGroupSize.x * gl_WorkGroupSize.y];
shared Waiting waitings[gl_WorkGroupSize.x * gl_WorkGroupSize.y];
#define progress progresses[gl_LocalInvocationIndex]
#define waiting waitings[gl_LocalInvocationIndex]

// Gives a layer of glass its offset and its blur, and returns the share of light that its volume does not absorb.
vec3 crossGlass(inout Layer layer, Shading at, FragmentSurface on, vec2 point, float coverage, float metres) {
    uint m = on.material;
    float thickness = materials.at[m].thickness * readMap(m, MAP_THICKNESS, on.v.at).g * metres, bent = thickness;
    if (hasFlag(m, MATERIAL_OPEN_VOLUME)) {
        vec2 crossing = crossOpenVolume(at, on.v.normal, materials.at[m].ior);
        thickness = crossing.x, bent = crossing.y;
    }
    if (enabled(FEATURE_REFRACTION)) {
        layer.offset = refractionOffset(at, at.n, point, materials.at[m].ior, bent) * coverage;
        layer.blur = square(meanRoughness(baseGloss(at))) * saturate(2.0 * materials.at[m].ior - 2.0) * coverage;
        if (LOBES && materials.at[m].dispersion > 0.0) {
            vec2 blue = refractionOffset(at, at.n, point, materials.at[m].ior + materials.at[m].dispersion, bent) * coverage;
            layer.dispersion = saturate(distance(blue, layer.offset) / (length(layer.offset) + 1e-20));
        }
        // Only its ripples bend the view. Its level would lift what is under it, whose far side the picture lacks.
        if (hasFlag(m, MATERIAL_OPEN_VOLUME)) layer.offset -= refractionOffset(at, direction(on.v.normal), point, materials.at[m].ior, bent) * coverage;
#ifndef CUSTOM_SURFACE // Rays do not know its normals.
        vec4 traced = thickness > 0.0 && !hasFlag(m, MATERIAL_OPEN_VOLUME) ? fetchScene(glassExits, ivec2(point)) : vec4(0.0);
        if (enabled(FEATURE_GI) && traced.w == shadedDepth) {
            GlassExit exit = unpackExit(traced.xyz);
            layer.offset = exit.offset, layer.blur = exit.blur, thickness = exit.left ? exit.inside : min(exit.inside, thickness);
        }
#endif
    }
    return exp(-materials.at[m].absorption * thickness);
}

Shading beginLayer(Surface s, bool hair, FragmentSurface on, vec2 point) {
    vec3 position = viewPoint(point, viewDistance(shadedDepth));
    Shading at = beginShading(s, hair, worldPoint(position), worldVector(viewToEye(position)));
    at.appearance = appearanceFlagsOf(on.group.instance);
    return at;
}

ivec2 tileOfGroup() { return ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy) / TILE_SIZE; }

// Returns the pre-exposed radiance that a layer of hair reflects. It is never plain.
vec3 reflectedByHair(Layer layer, Surface s, FragmentSurface on, ivec2 pixel, bool isFront) {
    Shading at = beginLayer(s, true, on, vec2(pixel) + 0.5);
    waiting.layer = layer, memoryBarrierShared();
    Around around = bakedAround(at);
    around.live = surroundingsOf(at.p);
    vec3 light = ambientLight(at, gatherAmbient(at, around, vec3(0.0), false), vec4(0.0), vec2(1.0));
    return withLights(light, at, tileOfGroup(), frame.lights, 1.0, gradientNoise(vec2(pixel), frame.sequence), tracedShadows(at, pixel, isFront));
}

// The same for any other layer, whose opacity, offset and blur it sets too.
vec3 reflectedBy(inout Layer layer, Surface s, FragmentSurface on, ivec2 pixel, bool isFront, float coverage) {
    uint m = on.material;
    vec2 point = vec2(pixel) + 0.5;
    float transmission = NO_GLASS ? 0.0 : materials.at[m].transmission * readMap(m, MAP_TRANSMISSION, on.v.at).r;
    float metres = metresPerUnit(instances.at[on.group.instance].toWorld);
    if (hasLobes(s)) s.lobes = evaluateLobes(m, on.v, metres);
    Shading at = beginLayer(s, false, on, point);
    vec3 unabsorbed = transmission > 0.0 ? crossGlass(layer, at, on, point, coverage, metres) : vec3(0.0);
    if (!PLAIN) waiting.layer = layer, waiting.layer.opacity = unabsorbed, memoryBarrierShared();

    Around around = bakedAround(at);
    around.live = surroundingsOf(at.p);
    Ambient arriving = gatherAmbient(at, around, reflectedLight(at, around, pixel, isFront), false);
    addBRDFs(at);
    layer.opacity = transmission > 0.0 ? 1.0 - takeTransmission(at, transmission) * (PLAIN ? unabsorbed : waiting.layer.opacity) : vec3(1.0);
    if (!PLAIN) waiting.layer.opacity = layer.opacity, memoryBarrierShared();
    vec3 light = ambientLight(at, arriving, vec4(0.0), vec2(1.0)) + (PLAIN ? layer.light : vec3(0.0));
    return withDirectLight(light, at, tileOfGroup(), pixel, frame.lights, 1.0, tracedShadows(at, pixel, isFront));
}

// Beyond is the optical depth of the surfaces behind, for which this one stands in.
Layer shade(FragmentSurface on, ivec2 pixel, bool isFront, float beyond) {
    uint m = on.material;
    vec3 emission;
    vec2 point = vec2(pixel) + 0.5;
    vec4 base = evaluateBaseColor(m, on.v);
    float coverage = 1.0 - (1.0 - coverageOf(m, base.a) * on.coverage) * exp(-beyond);
    Surface s = evaluateMaterial(m, modelOf(on), on.v, base.rgb, emission);
    if (s.model == MODEL_UNLIT) {
        vec4 fog = fogBefore(froxels, screenUV(point), viewDistance(shadedDepth));
        if (!NO_GLASS) coverage *= 1.0 - 0.8 * materials.at[m].transmission * readMap(m, MAP_TRANSMISSION, on.v.at).r;
        return Layer(((emission * preExposure() + s.baseColor) * fog.a + fog.rgb) * coverage, vec3(coverage), viewDistance(shadedDepth), fog.a, vec2(0.0), 0.0, 0.0);
    }

    Layer layer = Layer(emission * preExposure(), vec3(1.0), viewDistance(shadedDepth), 0.0, vec2(0.0), 0.0, 0.0);
    if (!PLAIN) waiting.coverage = coverage, waiting.point = point;
    vec3 light = s.model == MODEL_HAIR ? reflectedByHair(layer, s, on, pixel, isFront) : reflectedBy(layer, s, on, pixel, isFront, coverage);
    if (!PLAIN) layer = waiting.layer, coverage = waiting.coverage, point = waiting.point, light += layer.light;
    // What is seen through it has the air and the fog in front of it already.
    vec4 fog = fogBefore(froxels, screenUV(point), layer.distance);
    Veil air = airBefore(viewPoint(point, layer.distance));
    layer.light = (light * air.transmittance * fog.a + (fog.rgb + air.light * preExposure() * fog.a) * layer.opacity) * coverage;
    layer.opacity *= coverage;
    return layer;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    LayerList list = unpackList(lists[pixelIndex(pixel)]);
    if (list.first == list.end) storeSums(pixel, luminances(NO_LAYERS));
    if (list.first == list.end) return;
    progress.sum = NO_LAYERS, progress.strongest.x = 0u, progress.most = 0.0, progress.end = list.end;
    bool followsMotion = frame.history == HISTORY_MOVED, composites = batch == ANY_BATCH, isNearest = true;
    uvec4 next = pool[list.first]; // Where there are registers for it, it is read a turn ahead, which hides the wait.
    for (uint i = list.first; i < (PLAIN ? list.end : progress.end); i += LAYER_STRIDE, isNearest = false) {
        uvec4 words = PLAIN ? next : pool[i];
        if (PLAIN) next = pool[min(i + LAYER_STRIDE, list.end - LAYER_STRIDE)];
        Fragment f = unpackFragment(words);
        Layer layer = Layer(vec3(0.0), vec3(1.0), viewDistance(f.depth), 0.0, vec2(0.0), 0.0, 0.0);
        float through = largest(progress.sum.through);
        if (!NO_GLASS && isShaded(words)) {
            layer = unpackLayer(words);
            if (through * luminance(layer.opacity) > progress.most) progress.strongest.x = 0u, progress.most = through * luminance(layer.opacity);
        } else {
            if (!NO_GLASS && batch != ANY_BATCH && groups.at[f.group].batch != batch) continue;
            if (through > HIDDEN) {
                FragmentSurface on = surfaceOf(f, vec2(pixel) + 0.5);
                followsMotion = followsMotion && !isSolid(f, on.material); // The G-buffer has the motion of those.
                shadowFilter = through > 0.6 ? frame.shadowFilter : 1;
                shadedDepth = f.depth;
                if (!PLAIN) waiting.fragment = words.xyz, waiting.place = i;
                layer = shade(on, pixel, f.depth == fetchScene(frontLayer, pixel).w, tailOf(f));
                if (!PLAIN) i = waiting.place;
                layer.light = finite(layer.light), layer.opacity = finite(layer.opacity);
                float share = largest(progress.sum.through) * luminance(layer.opacity);
                if (followsMotion && share > progress.most) progress.strongest = PLAIN ? words.xyz : waiting.fragment, progress.most = share;
            }
            words = packLayer(layer);
            // Unless these come to read them, only the nearest is needed again, for its motion.
            if (isNearest || batch != ANY_BATCH || enabled(FEATURE_REFRACTION | FEATURE_PARTICLES)) pool[i] = words;
        }
        // It asks the packed layer, as refraction will.
        composites = composites && (NO_GLASS || !(enabled(FEATURE_REFRACTION) && bends(unpackLayer(words))));
        addBehind(progress.sum, layer);
    }
    LayerSum sum = progress.sum;
    if (composites) storeComposite(pixel, over(sum, vec4(imageLoad(sceneColor, pixel).rgb, enabled(FEATURE_UNLIT) ? imageLoad(sceneUnlit, pixel).r : 0.0)), luminances(sum));
    if (progress.strongest.x == 0u) return;
    vec2 motion = motionOf(unpackFragment(uvec4(progress.strongest, 0u)), pixel);
    imageStore(strongestMotion, pixel, vec4(motion * vec2(frame.outputSize), 0.0, 0.0));
}
