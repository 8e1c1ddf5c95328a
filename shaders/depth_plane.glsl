// The surface under a pixel, as the depth buffer has it.
#include "frame.glsl"

// To the next pixel of the same surface, on whichever side goes on straighter. Depth is linear on the screen.
vec3 stepOnSurface(sampler2D depths, ivec2 pixel, float depth, ivec2 along) {
    vec2 next = vec2(fetchDepth(depths, pixel - along), fetchDepth(depths, pixel + along));
    vec2 bend = abs(2.0 * next - vec2(fetchDepth(depths, pixel - 2 * along), fetchDepth(depths, pixel + 2 * along)) - depth);
    bool back = inScene(pixel - 2 * along) && (!inScene(pixel + 2 * along) || bend.x < bend.y);
    return back ? viewPosition(pixel, depth) - viewPosition(pixel - along, next.x) : viewPosition(pixel + along, next.y) - viewPosition(pixel, depth);
}

// The normal of its triangle, in the world. Where that makes no sense, as on a thin thing, it is n.
vec3 planeAt(sampler2D depths, ivec2 pixel, float depth, vec3 n) {
    vec3 across = cross(direction(stepOnSurface(depths, pixel, depth, ivec2(0, 1))), direction(stepOnSurface(depths, pixel, depth, ivec2(1, 0))));
    vec3 plane = worldVector(direction(across));
    return dot(plane, n) > 0.4 ? plane : n;
}

// Where rays start from a point in view space. It is lifted by most of a pixel, since the triangles that
// were drawn may be of a coarser level than those that are traced.
vec3 rayOrigin(vec3 view, vec3 plane) {
    vec3 p = worldPoint(view);
    return p + (plane + worldVector(viewToEye(view))) * (0.5 / abs(pixelsPerMetre(-view.z).y) + 1e-6 * largest(abs(p)));
}
