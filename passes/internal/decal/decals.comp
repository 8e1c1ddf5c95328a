#version 460
// Paints decals into the G-buffer. Blending would corrupt packed bits, so it decodes, mixes and encodes.
#include "frame.glsl"
#include "gbuffer.glsl"
#include "mip_requests.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

readonly buffer Decals { Decal decals[]; };
uniform sampler2D sceneDepth;
layout(rgb10_a2) uniform image2D gbufferA;
layout(rgba8) uniform image2D gbufferB;
layout(rgba8) uniform image2D gbufferC;
layout(r11f_g11f_b10f) uniform image2D sceneColor;

layout(push_constant) uniform Constants { uint count; };

bool countsMaps;

// The shorter of the steps to the two neighbours along an axis, which is the one on the same surface.
vec3 stepAlong(ivec2 pixel, ivec2 axis, vec3 position) {
    vec3 ahead = viewPosition(pixel + axis, fetchDepth(sceneDepth, pixel + axis)) - position;
    vec3 behind = position - viewPosition(pixel - axis, fetchDepth(sceneDepth, pixel - axis));
    return !inScene(pixel - axis) || inScene(pixel + axis) && abs(ahead.z) < abs(behind.z) ? ahead : behind;
}

// An absent map reads as white. Footprint is the width of a pixel, as a share of the map's.
vec4 readMap(uint map, vec2 uv, vec2 footprint) {
    if (map == 0u) return vec4(1.0);
    if (countsMaps) requestMip(map, vec2(footprint.x, 0.0), vec2(0.0, footprint.y));
    vec2 texels = footprint * vec2(textureSize(textureAt(map), 0));
    return textureLod(textureAt(map), uv, log2(max(texels.x, texels.y)));
}

// plane is the normal of the geometry under the surface's bumps, and metres is the width of a pixel on it.
void paint(inout Surface s, Decal decal, vec3 inBox, vec3 plane, float metres) {
    vec3 right = decal.worldToBox[0].xyz, up = decal.worldToBox[1].xyz;
    vec2 uv = vec2(0.5 + inBox.x, 0.5 - inBox.y), footprint = metres * vec2(length(right), length(up));
    vec4 color = decal.baseColor * readMap(decal.colorMap, uv, footprint), finish = readMap(decal.metallicRoughnessMap, uv, footprint);
    // It fades on surfaces that it would streak along, and at the ends of its box.
    float facing = dot(plane, normalize(decal.worldToBox[2].xyz));
    float cover = color.a * smoothstep(0.2, 0.5, facing) * saturate(10.0 - 20.0 * abs(inBox.z));
    s.baseColor = mix(s.baseColor, color.rgb, cover);
    s.roughness = mix(s.roughness, decal.roughness * finish.g, cover);
    s.metallic = mix(s.metallic, decal.metallic * finish.b, cover);
    if (decal.normalMap == 0u || decal.normalScale == 0.0) return; // Like paint, it keeps the surface's bumps.
    vec2 bump = (readMap(decal.normalMap, uv, footprint).xy * 255.0 - 128.0) / 127.0;
    vec3 tilt = direction(right - plane * dot(right, plane)) * bump.x + direction(up - plane * dot(up, plane)) * bump.y;
    s.normal = direction(mix(s.normal, direction(tilt * decal.normalScale + plane * sqrt(saturate(1.0 - dot(bump, bump)))), cover));
}

// Baked light is in SceneColor already, in the colour that the surface had. That is still in the G-buffer.
void relight(ivec2 pixel, Surface painted) {
    vec4 b = swapRedBlue(imageLoad(gbufferB, pixel)), c = swapRedBlue(imageLoad(gbufferC, pixel));
    Surface bare = unpackSurface(Texel(vec4(1.0, 0.5, 0.5, 0.0), b, c, vec4(0.0), vec4(0.0), vec2(0.0)));
    vec3 color = imageLoad(sceneColor, pixel).rgb;
    imageStore(sceneColor, pixel, vec4(forR11G11B10(color + (bakedAlbedo(painted) - bakedAlbedo(bare)) * bakedLightIn(bare, color)), 0.0));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    float depth = fetchDepth(sceneDepth, pixel);
    if (depth == 0.0) return;
    vec3 position = viewPosition(pixel, depth), p = worldPoint(position);

    countsMaps = STREAMED_TEXTURES && firstCountedMap(p) == 0u;
    Surface s;
    vec3 plane;
    bool loaded = false;
    for (uint i = 0u; i < count; i++) {
        if (pixel != clamp(pixel, decals[i].pixels.xy, decals[i].pixels.zw)) continue;
        vec3 inBox = vec4(p, 1.0) * decals[i].worldToBox;
        if (largest(abs(inBox)) > 0.5) continue;
        if (!loaded) {
            vec4 b = swapRedBlue(imageLoad(gbufferB, pixel)), c = swapRedBlue(imageLoad(gbufferC, pixel));
            s = unpackSurface(Texel(imageLoad(gbufferA, pixel), b, c, vec4(0.0), vec4(0.0), vec2(0.0)));
            if (s.model == MODEL_HAIR || s.model == MODEL_UNLIT) return;
            plane = worldVector(direction(cross(stepAlong(pixel, ivec2(0, 1), position), stepAlong(pixel, ivec2(1, 0), position))));
            loaded = true;
        }
        float slant = max(dot(plane, worldVector(viewToEye(position))), 0.1);
        paint(s, decals[i], inBox, plane, frame.textureScale.y / abs(pixelsPerMetre(-position.z).y) * inversesqrt(slant));
    }
    if (!loaded) return;
    if ((s.mask & BAKED) != 0u) relight(pixel, s);
    Texel t = packSurface(s);
    imageStore(gbufferA, pixel, t.a);
    imageStore(gbufferB, pixel, swapRedBlue(t.b));
    imageStore(gbufferC, pixel, swapRedBlue(t.c));
}
