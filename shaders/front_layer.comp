#version 460
// Finds the translucent surface that counts most in each pixel, for rays to start from.
#include "fragment_surface.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 32) readonly buffer LayerLists { uint lists[]; };
layout(binding = 33) readonly buffer LayerPool { uvec4 pool[]; };
layout(binding = 34, rgba32f) uniform writeonly image2D frontLayer;

layout(push_constant) uniform Constants { uint batch; }; // The one that it does, or ANY_BATCH.

// A layer that gives less than this share of a pixel is marked, by the sign of its roughness, as needing fewer rays.
const float FAINT = 0.75;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    LayerList list = unpackList(lists[pixelIndex(pixel)]);
    Fragment front = unpackFragment(uvec4(0u));
    float most = 0.0, through = 1.0;
    for (uint i = list.first; i < list.end && through > most; i += LAYER_STRIDE) {
        Fragment f = unpackFragment(pool[i]);
        float share = through * max(f.alpha, 1.0 / 255.0);
        if (f.corners == 3u && share > most) front = f, most = share;
        through -= share;
    }
    if (batch != ANY_BATCH && (most == 0.0 || groups.at[front.group].batch != batch)) return;
    vec4 found = vec4(0.0);
    if (most > 0.0) {
        vec3 emission;
        FragmentSurface at = surfaceOf(front, vec2(pixel) + 0.5);
        Surface s = evaluateMaterial(at.material, modelOf(at), at.v, evaluateBaseColor(at.material, at.v).rgb, emission);
        if (s.model != MODEL_UNLIT && s.model != MODEL_HAIR) found = vec4(encodeOctahedral(s.normal), topRoughness(s), front.depth);
        if (enabled(FEATURE_SELECTIVE_LIGHTS)) found = withLayers(found, appearanceFlagsOf(at.group.instance));
        if (most * (1.0 - materials.at[at.material].transmission) < FAINT) found.z = -found.z - 1e-6;
    }
    imageStore(frontLayer, pixel, found);
}
