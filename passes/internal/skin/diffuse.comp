#version 460
// Convolves the light in skin with Burley's profile, over the surface, and adds what that changes
// to the scene's colour. The albedo applies afterwards, since a map of it is blurred by nature already.
#include "depth_plane.glsl"
#include "lobed_brdf.glsl"
#include "surfaces.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D skinLight;
uniform sampler2D dfg;
layout(r11f_g11f_b10f) uniform image2D sceneColor;

layout(push_constant) uniform Constants {
    uint samples;
};

// Of the light that enters at a point, the share that leaves further away than r, and the share for each
// metre at r. Path is the diffuse mean free path, which is three times Burley's d.
vec3 shareBeyond(float r, vec3 path) {
    vec3 e = exp(-r / path);
    return 0.25 * e * (e * e + 3.0);
}

vec3 shareAt(float r, vec3 path) {
    vec3 e = exp(-r / path);
    return 0.75 * e * (e * e + 1.0) / path;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    vec3 own = fetchScene(skinLight, pixel).rgb;
    if (own.r == 0.0) return;
    Surface s = fetchWholeSurface(pixel, HAS_CUSTOM);
    vec3 path = max(scatterOf(s).rgb * exp2((255.0 * scatterOf(s).a - 1.0) / SCATTER_CODES_PER_STOP) / SCATTER_SHORTEST_INVERSE, 1e-7);
    float depth = fetchDepth(sceneDepth, pixel);
    vec3 p = viewPosition(pixel, depth);
    vec2 pixelSize = 1.0 / abs(pixelsPerMetre(-p.z));

    // What stays within the pixel needs no samples.
    float inner = 0.5 * min(pixelSize.x, pixelSize.y), reach = largest(path);
    vec3 leaving = shareBeyond(inner, path);
    if (largest(leaving) < 0.002) return;

    mat3 plane = basisAround(mat3(frame.worldToView) * planeAt(sceneDepth, pixel, depth, s.normal));
    // A sample reads the middle of its pixel, which on a slope may be this far from it.
    float slack = 0.5 * length(pixelSize) / max(dot(plane[2], viewToEye(p)), 0.25);
    float turn = gradientNoise(vec2(pixel), frame.sequence), shift = gradientNoise(vec2(pixel.yx), 3u * frame.sequence);
    vec3 change = vec3(0.0), kept = vec3(0.0);
    for (uint i = 0u; i < samples; i++) {
        // The radii follow the widest channel's tail, and crowd toward the middle for the narrow ones.
        float t = (float(i) + shift) / float(samples), beyond = max(1.0 - t * t, 1e-3);
        float r = inner - reach * log(beyond), stride = 2.0 * reach * t / beyond / float(samples);
        float angle = 2.39996323 * float(i) + 2.0 * PI * turn;
        vec3 target = p + plane * vec3(r * cos(angle), r * sin(angle), 0.0);
        ivec2 there = ivec2(floor(imagePoint(target)));
        vec3 light = fetchScene(skinLight, there).rgb;
        float apart = distance(viewPosition(there, fetchDepth(sceneDepth, there)), p);
        bool isSkin = light.r > 0.0 && inScene(there);
        vec3 weight = isSkin ? shareAt(max(r, apart - slack), path) * stride : vec3(0.0);
        change += weight * (light - own), kept += weight;
    }
    vec3 v = worldVector(viewToEye(p)), albedo = makeBRDF(dfg, s, s.normal, v).diffuse;
    if (LOBES && s.model == MODEL_CLEAR_COAT) albedo *= 1.0 - s.custom.r * makeCoat(dfg, s, v).specular.r;
    // Light that would have left the skin, or crossed a gap, stays where it is.
    change *= min(leaving / max(kept, 1e-20), 1.0);
    imageStore(sceneColor, pixel, vec4(forR11G11B10(imageLoad(sceneColor, pixel).rgb + albedo * change), 0.0));
}
