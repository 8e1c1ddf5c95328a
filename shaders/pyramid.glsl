// A depth pyramid holds the farthest depth in each square of an image's pixels, coarsest level first.
// Squares start at the image's corner and are never resampled, so it is exact at any size.
#include "frame.glsl"

ivec2 pyramidSize(ivec2 pixels, int level) { return (pixels + (1 << level) - 1) >> level; }

int pyramidStart(ivec2 pixels, int level) {
    int start = 0;
    for (int coarser = PYRAMID_TOP; coarser > level; coarser--) start += pyramidSize(pixels, coarser).x * pyramidSize(pixels, coarser).y;
    return start;
}
