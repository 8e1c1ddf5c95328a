// The depth pyramid holds the farthest depth in each square of pixels, coarsest level first.
// Squares start at the scene's corner and are never resampled, so it is exact at any size.
#include "frame.glsl"

ivec2 pyramidSize(int level) { return (frame.sceneSize + (1 << level) - 1) >> level; }

int pyramidStart(int level) {
    int start = 0;
    for (int coarser = PYRAMID_TOP; coarser > level; coarser--) start += pyramidSize(coarser).x * pyramidSize(coarser).y;
    return start;
}
