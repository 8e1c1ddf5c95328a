// A forest of quadtrees over a cube's faces. Each node stands for its part of the environment as if
// that were one soft light. The children of node i are the four from ROOTS + 4i.
#include "color.glsl"

const uint ROOTS_ACROSS = 4u, ROOTS = 6u * ROOTS_ACROSS * ROOTS_ACROSS;

// Its directions are means, a little short of unit length, which keeps a mean cosine exact.
struct Patch {
    vec3 power; // Radiance times solid angle.
    float solidAngle;
    vec3 hotspot; // Weighted by power, so that a lamp stays in place.
    float peak;   // The sum of the channels of its brightest texel.
    vec3 center;  // Weighted by solid angle.
    float reach;  // Its radius, and more if its light is uneven. A leaf has none.
};

uint firstChild(uint node) { return ROOTS + 4u * node; }

// It points, without unit length, through a point of a face, which runs from 0 to 1.
vec3 cubeDirection(int face, vec2 at) {
    vec2 p = 2.0 * at - 1.0;
    float side = face % 2 == 0 ? 1.0 : -1.0;
    return face < 2 ? vec3(side, -p.y, -side * p.x) : face < 4 ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side);
}
