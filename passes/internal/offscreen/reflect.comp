#version 460
// Gives the smooth surfaces in a mirror's face its view's picture for their reflection.
#include "exposure.glsl"
#include "surfaces.glsl"
#include "types.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(std140) uniform MirrorBlock { Frame mirror; };
readonly buffer MirrorExposure { Exposure mirrorExposure; };
uniform sampler2D picture;
uniform sampler2D mirrorDepth;
uniform sampler2D frontLayer;
layout(rgba16f) uniform image2D reflections;

layout(constant_id = 0) const bool OF_FRONT_LAYER = false;

layout(push_constant) uniform Constants { Face face; };

const vec2 ROUGHEST = vec2(0.1, 0.2); // Over this range, the picture gives way to the usual reflections.
const float NORMAL_ROUNDING = 0.004;  // A normal that is no farther off the face's is that.

// Where in the picture a point is, from 0 to 1, and its distance from that camera's plane.
vec3 placeOf(vec3 p) {
    vec4 clip = mirror.worldToClip * vec4(p, 1.0);
    vec2 uv = clip.xy / max(clip.w, 1e-20) * 0.5 + 0.5 - mirror.jitter / vec2(mirror.sceneSize);
    return vec3(saturate(uv), -(mirror.worldToView * vec4(p, 1.0)).z);
}

// Catmull-Rom, within the range of the four nearest texels.
vec4 readPicture(vec2 uv) {
    vec2 point = uv * vec2(mirror.outputSize) - 0.5, t = fract(point);
    mat4x2 weights = mat4x2(t * (t * (2.0 - t) - 1.0), t * t * (3.0 * t - 5.0) + 2.0, t * (t * (4.0 - 3.0 * t) + 1.0), t * t * (t - 1.0)) * 0.5;
    vec4 sum = vec4(0.0), low = vec4(1e30), high = vec4(0.0);
    for (int i = 0; i < 16; i++) {
        ivec2 tap = ivec2(i % 4, i / 4);
        vec4 texel = texelFetch(picture, clamp(ivec2(floor(point)) + tap - 1, ivec2(0), mirror.outputSize - 1), 0);
        sum += texel * weights[tap.x].x * weights[tap.y].y;
        if (all(lessThan(uvec2(tap - 1), uvec2(2u)))) low = min(low, texel), high = max(high, texel);
    }
    return clamp(sum, low, high);
}

// A ripple turns the ray, which is taken to go as far as the flat face's does.
vec2 reflectedPlace(vec3 p, vec3 view, vec3 n) {
    vec3 place = placeOf(p), tilt = n - face.plane.xyz;
    if (length(tilt) <= NORMAL_ROUNDING) return place.xy;
    float depth = texelFetch(mirrorDepth, min(ivec2(place.xy * vec2(mirror.sceneSize)), mirror.sceneSize - 1), 0).r;
    vec3 v = viewToEye(view), l = reflect(-worldVector(v), normalize(n - normalize(tilt) * NORMAL_ROUNDING));
    l -= 2.0 * min(dot(l, face.plane.xyz), 0.0) * face.plane.xyz;
    return placeOf(p + l * clamp(viewDistance(depth) - place.z, 0.0, 1e3 * abs(place.z)) / v.z).xy;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 layer = OF_FRONT_LAYER ? fetchScene(frontLayer, pixel) : vec4(0.0, 0.0, 0.0, fetchDepth(sceneDepth, pixel));
    if (!inScene(pixel) || layer.w == 0.0) return;
    vec3 view = viewPosition(pixel, layer.w);
    vec4 p = vec4(worldPoint(view), 1.0);
    float height = dot(face.plane, p), slack = 1e-3 * length(view);
    if (height > slack || height < -face.thickness - slack || any(greaterThan(abs(vec2(dot(face.across[0], p), dot(face.across[1], p))), vec2(1.001)))) return;

    Gloss g = OF_FRONT_LAYER ? Gloss(decodeOctahedral(layer.xy), vec3(0.0), abs(layer.z), 0.0) : topGloss(fetchWholeSurface(pixel, HAS_CUSTOM));
    float share = smoothstep(0.6, 0.7, dot(g.n, face.plane.xyz)) * (1.0 - smoothstep(ROUGHEST.x, ROUGHEST.y, meanRoughness(g)));
    if (share == 0.0) return;
    vec4 seen = readPicture(reflectedPlace(p.xyz - face.plane.xyz * height, view, g.n)), usual = imageLoad(reflections, pixel);
    seen.rgb *= mix(preExposure() / mirrorExposure.applied, 1.0, seen.a);
    imageStore(reflections, pixel, vec4(forHalf(mix(usual.rgb, seen.rgb, share)), OF_FRONT_LAYER ? mix(usual.a, 1.0, share) : usual.a));
}
