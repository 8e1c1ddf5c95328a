// A highlight that is smaller than a pixel is in some frames' samples and not in others, so the clamp
// on a moving picture's history would erase it. It is followed as a point instead, taken out of the
// samples, and drawn with the mean of its light over the frames.
#include "frame.glsl"
#include "types.glsl"

uint cellIndex(ivec2 cell, uint columns) { return uint(cell.y) * columns + uint(cell.x); }
ivec2 cellsIn(ivec2 size) { return (size + CELL_SIZE - 1) / CELL_SIZE; }

// How many frames it may be missed for before it is likelier to be gone.
float patience(Highlight h) { return h.hits < 2.0 ? 32.0 : min(1.0 + 5.0 * (h.gap - 1.0 + 2.0 / (h.hits - 1.0)), 64.0); }

ivec2 peakOf(Highlight h) { return ivec2(h.peak & 0xffffu, h.peak >> 16); }

// Takes it out of a sample.
vec3 withoutHighlight(Highlight h, ivec2 pixel, vec3 color) {
    ivec2 offset = abs(pixel - peakOf(h));
    return h.missed == 0.0 && max(offset.x, offset.y) <= 1 ? min(color, h.surround) : color;
}

// What it adds to an output pixel, as a square.
vec3 highlightIn(Highlight h, ivec2 pixel) {
    float gap = max(h.gap, mix(h.gap, h.missed + 1.0, 1.0 / h.hits)); // The gap that is still open counts once it is long.
    float side = clamp(sqrt(h.area / gap), 1.0 / 3.0, 3.0);
    vec2 offset = h.position - vec2(pixel), covered = saturate(offset + 0.5 * side) - saturate(offset - 0.5 * side);
    return h.light / gap * saturate(2.0 - 2.0 * h.missed / patience(h)) * covered.x * covered.y / (side * side);
}
