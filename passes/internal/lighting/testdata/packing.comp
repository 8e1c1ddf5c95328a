#version 460
// Packs surfaces into images, and unpacks what the images then hold. gbuffer_test.go has the same rows.
#include "gbuffer.glsl"

const int ROWS = 9;

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer Surfaces { vec4 surfaces[][ROWS]; };
layout(binding = 1, rgb10_a2) coherent uniform image2D a;
layout(binding = 2, rgba8) coherent uniform image2D b;
layout(binding = 3, rgba8) coherent uniform image2D c;
layout(binding = 4, rgba8) coherent uniform image2D d;
layout(binding = 5, rgba8) coherent uniform image2D e;
layout(binding = 6, rg16) coherent uniform image2D f;
layout(binding = 7, rgba32f) writeonly uniform image2D unpacked; // ROWS texels for each surface.

Surface fromRows(vec4 r[ROWS]) {
    return Surface(uint(r[8].x), uint(r[8].y), r[0].xyz, r[1].xyz, r[0].w, r[1].w, r[2].x, r[8].z != 0.0, r[2].y, r[2].z,
        r[3], r[4], vec2(r[5].w, r[6].w), Strand(r[5].xyz, r[6].xyz, r[2].w, r[7].xy, r[7].zw), noLobes());
}

vec4[ROWS] toRows(Surface s) {
    Strand h = s.strand;
    return vec4[](vec4(s.normal, s.metallic), vec4(s.baseColor, s.roughness), vec4(s.specular, s.ao, s.irradiance, h.shift),
        s.custom, s.shadows, vec4(h.tangent, s.velocity.x), vec4(h.strength, s.velocity.y), vec4(h.width, h.offset),
        vec4(s.model, s.mask, s.castsContactShadow, 0.0));
}

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    Texel t = packSurface(fromRows(surfaces[p.y * imageSize(a).x + p.x]));
    imageStore(a, p, t.a);
    imageStore(b, p, t.b);
    imageStore(c, p, t.c);
    imageStore(d, p, t.d);
    imageStore(e, p, t.e);
    imageStore(f, p, t.f.xyxy);
    memoryBarrierImage();

    t = Texel(imageLoad(a, p), imageLoad(b, p), imageLoad(c, p), imageLoad(d, p), imageLoad(e, p), imageLoad(f, p).xy);
    vec4 rows[ROWS] = toRows(unpackSurface(t));
    for (int i = 0; i < ROWS; i++) imageStore(unpacked, ivec2(p.x * ROWS + i, p.y), rows[i]);
}
