#version 460
// Gives each pixel the light of the texels on its surface, as its own normal sees it.
#include "environment.glsl"
#include "gather.glsl"
#include "gbuffer.glsl"

const int GROUP = 16;

layout(local_size_x = GROUP, local_size_y = GROUP) in;

uniform sampler2D sceneDepth;
uniform sampler2D gbufferA;
uniform usampler2D guides;
uniform sampler2D smoothLight;
uniform sampler2D smoothLean;
layout(rgba16f) uniform writeonly image2D gathered;

layout(push_constant) uniform Constants { int stride; };

// SSAO is divided by what the gather has of it, which must not be too little.
const float LEAST_OPEN = 0.15;

// A texel's surface. Its position and plane are in view space, and its normal is zero if it gathers nothing.
struct Place {
    vec3 p, plane, normal;
};

shared Place places[(GROUP + 1) * (GROUP + 1)]; // Those that are among the four nearest to some pixel of the group.

Place placeOf(ivec2 texel) {
    ivec2 inside = clamp(texel, ivec2(0), gatherSize(frame.sceneSize, stride) - 1);
    Guide g = fetchGuide(guides, inside);
    vec3 p = viewPoint(vec2(pixelOf(texel, stride)) + 0.5, g.distance);
    return Place(p, mat3(frame.worldToView) * g.plane, inside == texel && g.distance != 0.0 ? g.normal : vec3(0.0));
}

ivec2 texelBefore(ivec2 pixel) { return ivec2(floor(gatherPoint(vec2(pixel) + 0.5, stride))); }

vec4 light = vec4(0.0);
vec3 lean = vec3(0.0);
float weights = 0.0;

// Nothing is read behind a branch, so that the reads of several texels overlap.
void addTexel(ivec2 texel, Place there, float weight, bool strictly, vec3 p, vec3 n) {
    texel = clamp(texel, ivec2(0), gatherSize(frame.sceneSize, stride) - 1);
    vec4 itsLight = texelFetch(smoothLight, texel, 0), itsLean = texelFetch(smoothLean, texel, 0);
    float slack = 1.0 / abs(pixelsPerMetre(-p.z).y), cosine = dot(n, there.normal), alike = sameSurface(there.p - p, there.plane, slack, cosine);
    weight *= strictly ? alike : alike + 0.01 * saturate(2.0 - distance(there.p, p) / (6.0 * slack * float(stride))) * (1.1 + cosine);
    if (weight > 0.0 && (strictly || there.normal != vec3(0.0))) light += weight * itsLight, lean += weight * itsLean.xyz, weights += weight;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), corner = ivec2(gl_WorkGroupID.xy) * GROUP, first = texelBefore(corner);
    float depth = fetchDepth(sceneDepth, pixel);
    vec3 p = viewPosition(pixel, depth), n = unpackNormal(fetchScene(gbufferA, pixel));
    int side = min((GROUP - 1) / stride + 3, GROUP + 1);
    for (int i = int(gl_LocalInvocationIndex); i < side * side; i += GROUP * GROUP) places[i] = placeOf(first + ivec2(i % side, i / side));
    barrier();
    if (!inScene(pixel) || depth == 0.0) return;
    // The four nearest, and if those are of other surfaces, sixteen less strictly.
    for (int i = 0; i < 4; i++) {
        ivec2 texel = texelBefore(pixel) + ivec2(i & 1, i >> 1), local = texel - first;
        vec2 near = 1.0 - abs(gatherPoint(vec2(pixel) + 0.5, stride) - vec2(texel));
        addTexel(texel, places[local.y * side + local.x], near.x * near.y, true, p, n);
    }
    for (int i = weights < 0.02 ? 0 : 16; i < 16; i++) {
        ivec2 texel = texelBefore(pixel) + ivec2(i & 3, i >> 2) - 1;
        addTexel(texel, placeOf(texel), 0.01, false, p, n);
    }
    if (weights > 0.0) light = light / weights * vec4(vec3(clamp(1.0 + dot(lean, n) / max(luminance(light.rgb), 1e-30), 0.1, 1.9)), 1.0);
    else light = vec4(withIndirect(diffuseSky(n), surroundingsOf(worldPoint(p)), n) * preExposure(), 1.0);
    imageStore(gathered, pixel, vec4(forHalf(light.rgb), max(light.a, LEAST_OPEN)));
}
