#version 460
// Finds the mean radiance under a GGX lobe, for a viewer along the normal. It sums over a cut through
// the tree: small patches where the lobe bends or the light is uneven, and large ones elsewhere.
// Nothing is sampled at random, so a lamp leaves no blotches.
#include "tree.glsl"

// So many threads share a texel's roots, since one alone would keep a GPU waiting.
const uint SHARES = 4u;
layout(local_size_x = 8, local_size_y = 8, local_size_z = SHARES) in;

layout(binding = 0, rgba16f) uniform writeonly imageCube level;
layout(binding = 1) readonly buffer Tree { Patch tree[]; };

layout(push_constant) uniform Constants {
    float alpha2;
    float coarseness; // A patch is split if it reaches past this share of the distance over which the lobe changes there.
};

shared vec4 sums[SHARES][64];

// D(h)·(n·l) for a bundle of directions. Since (n·h)² = (1 + n·l)/2, GGX's denominator is linear in 1 - n·l.
float weight(vec3 n, vec3 mean) {
    float cosine = dot(n, mean), span2 = dot(mean, mean);
    float falloff = alpha2 + 0.5 * (1.0 - alpha2) * max(sqrt(span2) - cosine, 0.0);
    float spread = sqrt(1.5 * max(1.0 - span2, 1e-12)); // Half the side of a square with the same variance.
    if (cosine < spread) cosine = square(max(cosine + spread, 0.0)) / (4.0 * spread); // Part of it is below the horizon.
    return cosine / square(falloff);
}

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID.xy, gl_WorkGroupID.z);
    vec3 n = normalize(cubeDirection(texel.z, (vec2(texel.xy) + 0.5) / vec2(imageSize(level))));
    uint share = gl_LocalInvocationID.z, place = gl_LocalInvocationIndex % 64u;
    vec4 sum = vec4(0.0);
    for (uint root = share, node = root; root < ROOTS;) {
        float cosine = dot(n, tree[node].center), reach = tree[node].reach;
        if (cosine > -max(reach, 0.02)) {
            // A wide lobe bends most at the horizon.
            float distance2 = min(4.0 * alpha2 + 2.0 * (1.0 - cosine), mix(1.5, 0.3 + square(cosine), alpha2));
            if (square(reach) > square(coarseness) * distance2) {
                node = firstChild(node);
                continue;
            }
            sum += vec4(tree[node].power * weight(n, tree[node].hotspot), tree[node].solidAngle * weight(n, tree[node].center));
        }
        while (node != root && node % 4u == 3u) node = (node - ROOTS) / 4u;
        node = node == root ? root += SHARES : node + 1u;
    }
    sums[share][place] = sum;
    barrier();
    if (share != 0u) return;
    for (uint i = 1u; i < SHARES; i++) sum += sums[i][place];
    // Dividing by the weights as they were summed cancels most of the cut's error, and all of it for even light.
    imageStore(level, texel, vec4(forHalf(sum.rgb / sum.a), 1.0));
}
