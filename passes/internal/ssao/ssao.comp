#version 460
// Ground-truth ambient occlusion (Jimenez et al. 2016). The result is noisy over 3×3 pixels.
#extension GL_EXT_control_flow_attributes : require
#include "frame.glsl"
#include "gbuffer.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const uint SLICES = 2u;
layout(constant_id = 1) const uint STEPS = 5u; // Each way along one.

uniform sampler2D sceneDepth;
uniform sampler2D gbufferA;
uniform sampler2D sparseDepth;
layout(r8) uniform writeonly image2D occlusion;

layout(push_constant) uniform Constants {
    float longestRadius; // In metres.
    float widest;        // The same, as a share of the screen's height.
};

// From this many pixels away, a sample moves to the nearest that the sparse depth has, which stays in the cache.
const float FAR = 3.0 * SPARSE_STEP;

// A pixel, with all that its samples share. The arithmetic of those is what the pass costs.
struct Center {
    vec2 pixel;
    vec3 p, n, v;
    float fade;
    vec2 scale, corner; // From a pixel to its ray.
    vec2 toW, toZ;      // From a depth to the w and the distance of a homogeneous point, with either projection.
};

// How far a sample raises the cosine, from the eye's direction, of the horizon.
float rise(Center c, vec2 point, bool far, float lowest) {
    // Adding this rounds a float, and leaves the integer in its low bits. Conversions are slow.
    float whole = far ? 12582912.0 * SPARSE_STEP : 12582912.0;
    precise vec2 rounded = point + whole, there = rounded - whole;
    ivec2 texel = floatBitsToInt(rounded) - floatBitsToInt(whole);
    float depth = 0.0;
    bool inside = all(lessThan(floatBitsToUint(there), floatBitsToUint(vec2(frame.sceneSize))));
    if (inside && far) depth = texelFetch(sparseDepth, texel, 0).r;
    if (inside && !far) depth = texelFetch(sceneDepth, texel, 0).r;
    vec3 offset = vec3(there * c.scale + c.corner, depth * c.toZ.x + c.toZ.y) * (1.0 / (depth * c.toW.x + c.toW.y)) - c.p;
    float squared = fma(offset.x, offset.x, fma(offset.y, offset.y, fma(offset.z, offset.z, 1e-24))), nearness = inversesqrt(squared);
    // Rounding to a pixel leaves the slice, and would let a plane occlude itself.
    float risen = saturate(dot(offset, 10.0 * c.n) * nearness - 0.3);
    return inside ? (dot(offset, c.v) * nearness - lowest) * risen * saturate(2.5 - c.fade * squared * nearness) : 0.0;
}

// The cosines of the highest horizons along a line of pixels, backward and forward.
vec2 horizons(Center c, vec2 line, vec2 lowest, float noise) {
    float stride = 1.0 / float(STEPS), reach = length(line);
    vec2 along = direction(vec3(line, 0.0)).xy, most = vec2(0.0);
    [[unroll]] for (uint i = 0u; i < STEPS; i++) {
        float pixels = 1.0 + reach * square((noise + float(i)) * stride);
        bool far = pixels > FAR + 1.0;
        most = max(most, vec2(rise(c, c.pixel - along * pixels, far, lowest.x), rise(c, c.pixel + along * pixels, far, lowest.y)));
    }
    return lowest + most;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inScene(pixel)) return;
    float depth = fetchDepth(sceneDepth, pixel);
    if (depth == 0.0) {
        imageStore(occlusion, pixel, vec4(1.0));
        return;
    }
    vec3 p = viewPosition(pixel, depth), v = viewToEye(p);
    vec3 n = mat3(frame.worldToView) * unpackNormal(fetchScene(gbufferA, pixel));
    vec2 scale = pixelsPerMetre(-p.z);
    float radius = min(longestRadius, widest * float(frame.sceneSize.y) / abs(scale.y));

    Center c = Center(vec2(pixel), p, n, v, 2.5 / radius, 2.0 * frame.unproject / vec2(frame.sceneSize), vec2(0.0), vec2(1.0, 1e-12) / frame.near, vec2(0.0, -1.0));
    c.corner = (0.5 - frame.jitter) * c.scale - frame.unproject * (1.0 + frame.axis);
    if (orthographic()) c.toW = vec2(0.0, 1.0), c.toZ = vec2(frame.far - frame.near, -frame.far);

    ivec2 cell = pixel % 3;
    vec2 noise = fract(vec2(cell.x + 3 * cell.y, (cell.y + 3 * cell.x) * 4 % 9) / 9.0 + vec2(0.7548777, 0.5698403) * float(frame.sequence & 1023u) + 0.05);

    float seen = 0.0, open = 0.0;
    for (uint slice = 0u; slice < SLICES; slice++) {
        float turn = PI * (float(slice) + noise.x) / float(SLICES);
        vec3 across = vec3(cos(turn), sin(turn), 0.0);
        vec2 inSlice = vec2(dot(n, normalize(across - v * dot(across, v))), max(dot(n, v), 1e-3));
        float k = length(inSlice), sinN = inSlice.x / k, cosN = inSlice.y / k, angle = asin(clamp(sinN, -1.0, 1.0));

        vec2 cosines = horizons(c, across.xy * scale * radius, vec2(sinN, -sinN), noise.y);
        vec2 h = vec2(-1.0, 1.0) * acos(clamp(cosines, -1.0, 1.0));
        vec2 arcs = cosN + 2.0 * h * sinN - cos(2.0 * h - angle);
        seen += k * (arcs.x + arcs.y) / 4.0;
        open += k * (cosN + angle * sinN); // The same with no occluder, so that few slices leave no bias.
    }
    imageStore(occlusion, pixel, vec4(seen / open));
}
