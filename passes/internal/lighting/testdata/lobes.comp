#version 460
// Shades a surface whose lobes have been through GBufferG's packing. lobes_test.go has the same rows.
#include "lobes.glsl"
#define LOBES true
#include "lobed_brdf.glsl"

const int ROWS = 8, RESULTS = 6;
const float POINTS = 4096.0;

layout(local_size_x = RESULTS, local_size_y = 8) in;
layout(binding = 0) readonly buffer Cases { vec4 cases[][ROWS]; };
layout(binding = 1, rgba32f) writeonly uniform image2D results;
layout(binding = 2) uniform sampler2D dfg;

// What its lobes reflect of a uniform light, over half vectors for the glossy one and over the sphere for the rest.
vec3 furnace(BRDF b, vec3 n, vec3 v) {
    mat3 basis = basisOf(b, n);
    vec3 sum = vec3(0.0);
    for (float i = 0.0; i < POINTS; i++) {
        vec2 u = vec2((i + 0.5) / POINTS, fract(0.618034 * i));
        vec3 h = sampleMicrofacet(basis, v, alphasOf(b), u);
        float density = 0.5 * microfacetDensity(alphasOf(b), h * basis) / (b.NoV + smithLength(alphasOf(b), v * basis)), z = (2.0 * u.x - 1.0) * abs(2.0 * u.x - 1.0);
        sum += specularLobe(b, n, v, reflect(-v, h)) / density;
        sum += 8.0 * PI * sqrt(abs(z)) * wideLobes(b, n, v, basis * vec3(onDisc(vec2(1.0 - z * z, u.y)), z));
    }
    return b.diffuse + sum / POINTS;
}

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    vec4 r[ROWS] = cases[p.y];
    uvec2 layers[LOBE_LAYERS] = packLobes(Lobes(r[1].xyz, r[1].w, r[2], r[3], r[4].xyz, r[5], vec4(0.0), true, false));
    Surface s = blankSurface();
    s.baseColor = r[0].rgb, s.metallic = r[0].a, s.roughness = r[4].w, s.lobes = unpackLobes(layers[0], layers[1], layers[2]);
    vec3 n = vec3(0.0, 0.0, 1.0), v = r[6].xyz, l = r[7].xyz;
    BRDF b = makeLobedBRDF(dfg, s, n, v);
    vec3 all[RESULTS] = {specularLobe(b, n, v, l), wideLobes(b, n, v, l), wideLobes(b, n, v, -l), b.diffuse, matteAlbedo(b) + b.specular + b.transmitted, vec3(0.0)};
    imageStore(results, p, vec4(p.x == RESULTS - 1 ? furnace(b, n, v) : all[p.x], 0.0));
}
