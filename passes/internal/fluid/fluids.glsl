// The planes of the fluids in view, and their grids.
#include "tiles.glsl"
#include "types.glsl"

readonly buffer Planes { Plane planes[]; };
readonly buffer Cells { Cell cells[]; };

// Returns the depth at which a pixel sees a fluid's box, or 0, and the place there in cells.
float hitPlane(Plane plane, ivec2 pixel, out vec2 at) {
    vec2 point = vec2(pixel) + 0.5;
    vec3 eye = viewPoint(point, 0.0);
    vec3 from = vec4(eye, 1.0) * plane.fromView, along = vec4(viewPoint(point, 1.0) - eye, 0.0) * plane.fromView;
    float distance = -from.z / (abs(along.z) > 1e-12 ? along.z : 1e-12);
    float depth = orthographic() ? (frame.far - distance) / (frame.far - frame.near) : frame.near / distance;
    at = from.xy + distance * along.xy;
    return depth > 0.0 && depth <= 1.0 && !isClipped(worldPoint(viewPoint(point, distance))) && all(greaterThanEqual(at, vec2(1.0))) && all(lessThan(at, plane.corner - 0.01)) ? depth : 0.0;
}

// The index of a cell beside the one that holds a place.
uint cellNear(Plane plane, vec2 at, int x, int y) { return plane.firstCell + (int(at.y) + y) * plane.columns + int(at.x) + x; }

uint trailOf(uint trails, int kind) { return bitfieldExtract(trails, kind * TRAIL_BITS, TRAIL_BITS); }
