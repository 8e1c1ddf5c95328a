#version 460
// Sorts a tile's splats, and lays them over the image from near to far. They are summed in
// registers and stored once, so that no faint layer is lost to rounding.
#include "layers.glsl"
#include "particles.glsl"
#include "unlit.glsl"

layout(local_size_x = PARTICLE_TILE_SIZE, local_size_y = PARTICLE_TILE_SIZE) in;

readonly buffer Splats { Splat splats[]; };
readonly buffer ParticleTiles PARTICLE_TILES;
coherent buffer Keys { uint keys[]; };
readonly buffer LayerLists { uint lists[]; };
readonly buffer LayerPool { uvec4 pool[]; };
readonly buffer LayerLimits { float opaqueDistances[]; };
uniform sampler2D sceneDepth;
layout(rgba16f) uniform image2D resolved;
layout(rgba16f) uniform writeonly image2D underneath;
layout(r8) uniform image2D resolvedUnlit;

const uint THREADS = PARTICLE_TILE_SIZE * PARTICLE_TILE_SIZE, SHARED_KEYS = 2048u;

shared uint nearby[SHARED_KEYS];
uint first, count; // The tile's keys. If they are too many for shared memory, they are sorted where they lie.

uint keyAt(uint i) { return count <= SHARED_KEYS ? nearby[i] : keys[first + i]; }

void setKey(uint i, uint key) {
    if (count <= SHARED_KEYS) nearby[i] = key;
    else keys[first + i] = key;
}

// With a thread for each key, each counts those before its own. No two are equal.
void sortFew() {
    if (gl_LocalInvocationIndex < count) {
        uint key = keys[first + gl_LocalInvocationIndex], place = 0u;
        for (uint i = 0u; i < count; i++) place += uint(keys[first + i] < key);
        nearby[place] = key;
    }
    barrier();
}

// A bitonic sort whose comparisons all point one way, so that the count need not be a power of two.
void sortMany() {
    for (uint i = gl_LocalInvocationIndex; i < count && count <= SHARED_KEYS; i += THREADS) nearby[i] = keys[first + i];
    barrier();
    for (uint run = 1u; run < count; run *= 2u) {
        for (uint gap = run; gap > 0u; gap /= 2u) {
            for (uint pair = gl_LocalInvocationIndex;; pair += THREADS) {
                uint i = 2u * pair - (pair & gap - 1u), j = i ^ (gap == run ? 2u * gap - 1u : gap);
                if (i >= count) break;
                if (j >= count) continue;
                uint a = keyAt(i), b = keyAt(j);
                if (a > b) setKey(i, b), setKey(j, a);
            }
            groupMemoryBarrier();
            barrier();
        }
    }
}

// The scene's depth has solid glass in it too.
float opaqueDistance(ivec2 pixel) {
    return enabled(FEATURE_LAYERS) ? opaqueDistances[pixelIndex(clamp(pixel, ivec2(0), frame.sceneSize - 1))] : viewDistance(fetchDepth(sceneDepth, pixel));
}

void main() {
    TileBin tile = tiles[particleTile(ivec2(gl_WorkGroupID.xy))];
    first = tile.first, count = min(tile.count, tile.filled);
    if (count == 0u) return;
    if (count <= THREADS) sortFew();
    else sortMany();
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inOutput(pixel)) return;

    // The four depths around the pixel are each tested, which takes out most of TAA's jitter.
    vec2 point = vec2(pixel) + 0.5, inScene = point * vec2(frame.sceneSize) / vec2(frame.outputSize) + frame.jitter - 0.5, t = fract(inScene);
    vec4 weights = vec4(1.0 - t.x, t.x, 1.0 - t.x, t.x) * vec4(1.0 - t.yy, t.yy), surfaces;
    for (int i = 0; i < 4; i++) surfaces[i] = opaqueDistance(ivec2(floor(inScene)) + ivec2(i & 1, i >> 1));

    // The image has the translucent layers already. Those before a splat dim it, and it hides none of their light.
    LayerList ahead = unpackList(enabled(FEATURE_LAYERS) ? lists[pixelIndex(clamp(ivec2(inScene + 0.5), ivec2(0), frame.sceneSize - 1))] : 0u);
    vec3 layersLight = vec3(0.0), layersThrough = vec3(1.0), sum = vec3(0.0);
    vec4 behind = imageLoad(resolved, pixel);
    float through = 1.0;
    for (uint i = 0u; i < count && through > 1e-5; i++) {
        Splat s = splats[bitfieldExtract(keyAt(i), 0, SPRITE_BITS)];
        float along, inside = 1.0 - fromSpine(s, point, along) / square(s.radius);
        if (inside <= 0.0) continue;
        float distance = mix(s.distances.x, s.distances.y, along);
        for (; ahead.first < ahead.end; ahead.first += LAYER_STRIDE) {
            Layer layer = unpackLayer(pool[ahead.first]);
            if (layer.distance > distance) break;
            layersLight = min(layersLight + layersThrough * layer.light, behind.rgb), layersThrough *= 1.0 - layer.opacity;
        }
        if (largest(layersThrough) < 1e-3) break;
        float coverage = square(inside) * dot(weights, saturate((surfaces - distance) * s.hardness));
        sum += through * coverage * (layersThrough * s.color.rgb + s.color.a * layersLight);
        through *= 1.0 - coverage * s.color.a;
    }
    imageStore(underneath, pixel, behind);
    imageStore(resolved, pixel, vec4(forHalf(sum + through * behind.rgb), behind.a));
    storeUnlit(resolvedUnlit, pixel, imageLoad(resolvedUnlit, pixel).r * through * saturate(1.0 - largest(sum)));
}
