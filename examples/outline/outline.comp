#version 460
// Inks the creases that GBufferA's normals show, and the silhouettes that depth does.
#include "keel/frame.glsl"
#include "keel/gbuffer.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 1) uniform sampler2D depth;
layout(binding = 2) uniform sampler2D gbufferA;
layout(binding = 3, r11f_g11f_b10f) uniform image2D sceneColor;

layout(push_constant) uniform Style {
    vec3 ink;     // As shown, whatever the exposure.
    float width;  // In output pixels.
    float crease; // The cosine of the least angle that is inked.
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!keelInside(pixel, keel.sceneSize)) return;
    float z = keelFetchDepth(depth, pixel);
    if (z == 0.0) return; // The sky.
    vec3 normal = keelNormal(keelFetchScene(gbufferA, pixel)), position = keelWorldPosition(pixel, z);
    float gap = -0.02 * keelViewPosition(pixel, z).z;

    // A narrowed scene has wide pixels, so the reach is worked out for each axis.
    ivec2 reach = max(ivec2(width * vec2(keel.sceneSize) / vec2(keel.outputSize) + 0.5), 1);
    for (int i = 0; i < 4; i++) {
        ivec2 there = pixel + reach * ((i & 1) * 2 - 1) * ivec2(i >> 1, 1 - (i >> 1));
        there = clamp(there, ivec2(0), keel.sceneSize - 1);
        float otherZ = keelFetchDepth(depth, there);
        vec3 otherNormal = keelNormal(keelFetchScene(gbufferA, there)), step = keelWorldPosition(there, otherZ) - position;
        bool apart = otherZ == 0.0 || max(abs(dot(normal, step)), abs(dot(otherNormal, step))) > gap;
        // Only one side of an edge takes the line: the nearer of a silhouette, the first of a crease.
        if (apart ? otherZ < z : (i & 1) == 1 && dot(normal, otherNormal) < crease) {
            imageStore(sceneColor, pixel, keelForSceneColor(ink));
            return;
        }
    }
}
