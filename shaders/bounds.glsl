// Boxes as a view sees them. Every test errs on the side of "visible".
#include "frame.glsl"

struct ClipBox {
    vec4 center;
    mat3x4 axes;
    vec4 slack; // More than rounding can have moved a vertex in it.
};

ClipBox clipBox(mat4 worldToClip, mat3x4 toWorld, vec3 center, vec3 extent) {
    mat3x4 axes = mat3x4(worldToClip) * transpose(mat3(toWorld));
    vec4 reach = vec4(abs(center) + extent, 1.0);
    vec3 magnitude = vec3(dot(abs(toWorld[0]), reach), dot(abs(toWorld[1]), reach), dot(abs(toWorld[2]), reach));
    vec4 slack = 2e-6 * (mat3x4(abs(worldToClip[0]), abs(worldToClip[1]), abs(worldToClip[2])) * magnitude + abs(worldToClip[3]));
    return ClipBox(worldToClip * vec4(vec4(center, 1.0) * toWorld, 1.0), mat3x4(axes[0] * extent.x, axes[1] * extent.y, axes[2] * extent.z), slack);
}

// The same, with room for what is in it to move so far along the world's axes.
ClipBox clipBox(mat4 worldToClip, mat3x4 toWorld, vec3 center, vec3 extent, vec3 reach) {
    ClipBox b = clipBox(worldToClip, toWorld, center, extent);
    b.slack += mat3x4(abs(worldToClip[0]), abs(worldToClip[1]), abs(worldToClip[2])) * reach;
    return b;
}

// The most that a plane's equation comes to in a box.
float reachOf(ClipBox b, vec4 plane) { return dot(b.center, plane) + dot(abs(plane * b.axes), vec3(1.0)) + dot(b.slack, abs(plane)); }

float nearestW(ClipBox b) { return -reachOf(b, vec4(0.0, 0.0, 0.0, -1.0)); }

// A box that is not finite is in no frustum.
bool inFrustum(ClipBox b, bool hasNearPlane) {
    return reachOf(b, vec4(1.0, 0.0, 0.0, 1.0)) >= 0.0 && reachOf(b, vec4(-1.0, 0.0, 0.0, 1.0)) >= 0.0 &&
        reachOf(b, vec4(0.0, 1.0, 0.0, 1.0)) >= 0.0 && reachOf(b, vec4(0.0, -1.0, 0.0, 1.0)) >= 0.0 &&
        reachOf(b, vec4(0.0, 0.0, 1.0, 0.0)) >= 0.0 && (!hasNearPlane || reachOf(b, vec4(0.0, 0.0, -1.0, 1.0)) >= 0.0);
}

vec4 cornerOf(ClipBox b, int i) { return b.center + b.axes * vec3((i & 1) * 2 - 1, (i & 2) - 1, (i >> 2) * 2 - 1); }

// The part of the screen that a box may cover, in pixels, and the nearest depth in it.
struct Footprint {
    vec2 low, high;
    float depth;
};

Footprint footprintOf(ClipBox b, ivec2 size) {
    float w = nearestW(b);
    if (w <= 0.0) return Footprint(vec2(0.0), vec2(size), 2.0);
    vec3 low = vec3(1e30), high = vec3(-1e30);
    for (int i = 0; i < 8; i++) {
        vec4 corner = cornerOf(b, i);
        vec3 ndc = corner.xyz / corner.w, doubt = (b.slack.xyz + abs(ndc) * b.slack.w) / w;
        low = min(low, ndc - doubt), high = max(high, ndc + doubt);
    }
    const float SNAP = 1.0 / 16.0; // The coarsest grid that Vulkan lets a rasteriser move vertices to.
    return Footprint(max((low.xy * 0.5 + 0.5) * size - SNAP, 0.0), min((high.xy * 0.5 + 0.5) * size + SNAP, vec2(size)), high.z * (1.0 + 1e-5));
}

// Whether all of a cluster's faces turn away from an eye, given in the cluster's space.
bool facesAway(Cluster c, vec4 eye) {
    vec3 away = c.center * eye.w - eye.xyz;
    float clearance = dot(away, c.cone.xyz) * c.cone.w - length(cross(away, c.cone.xyz)) * sqrt(saturate(1.0 - square(c.cone.w)));
    return c.cone.w > 0.0 && clearance > length(c.extent) * eye.w + 0.02 * length(away);
}
