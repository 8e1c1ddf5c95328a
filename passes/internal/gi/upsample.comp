#version 460
// Gives each pixel the light of the texels on its surface, as its own normal sees it.
#include "environment.glsl"
#include "gather.glsl"
#include "gbuffer.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D sceneDepth;
uniform sampler2D gbufferA;
uniform usampler2D guides;
uniform sampler2D smoothLight;
uniform sampler2D smoothLean;
layout(rgba16f) uniform writeonly image2D gathered;

layout(push_constant) uniform Constants { int stride; };

// SSAO is divided by what the gather has of it, which must not be too little.
const float LEAST_OPEN = 0.15;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = gatherSize(frame.sceneSize, stride);
    float depth = fetchDepth(sceneDepth, pixel);
    if (!inScene(pixel) || depth == 0.0) return;
    vec3 p = viewPosition(pixel, depth), n = unpackNormal(fetchScene(gbufferA, pixel)), lean = vec3(0.0);
    vec2 at = gatherPoint(vec2(pixel) + 0.5, stride);
    vec4 light = vec4(0.0);
    float weights = 0.0, slack = 1.0 / abs(pixelsPerMetre(-p.z).y);
    // The four nearest, and if those are of other surfaces, sixteen less strictly.
    for (int i = 0; i < 20 && (i != 4 || weights < 0.02); i++) {
        ivec2 texel = ivec2(floor(at)) + (i < 4 ? ivec2(i & 1, i >> 1) : ivec2(i & 3, (i - 4) >> 2) - 1);
        vec2 near = 1.0 - abs(at - vec2(texel));
        float weight = i < 4 ? near.x * near.y : 0.01;
        if (weight == 0.0 || !inGrid(texel, size)) continue;
        Guide g = fetchGuide(guides, texel);
        vec3 offset = viewPoint(vec2(pixelOf(texel, stride)) + 0.5, g.distance) - p;
        float cosine = dot(n, g.normal), alike = sameSurface(offset, mat3(frame.worldToView) * g.plane, slack, cosine);
        weight *= i < 4 ? alike : alike + 0.01 * saturate(2.0 - length(offset) / (6.0 * slack * float(stride))) * (1.1 + cosine);
        if (g.distance == 0.0 || weight == 0.0) continue;
        light += weight * texelFetch(smoothLight, texel, 0), lean += weight * texelFetch(smoothLean, texel, 0).xyz, weights += weight;
    }
    if (weights > 0.0) light = light / weights * vec4(vec3(clamp(1.0 + dot(lean, n) / max(luminance(light.rgb), 1e-30), 0.1, 1.9)), 1.0);
    else light = vec4(withIndirect(diffuseSky(n), surroundingsOf(worldPoint(p)), n) * preExposure(), 1.0);
    imageStore(gathered, pixel, vec4(forHalf(light.rgb), max(light.a, LEAST_OPEN)));
}
