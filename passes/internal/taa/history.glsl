// Reads the last frame's picture between its pixels.
#include "color.glsl"
#include "frame.glsl"

uniform sampler2D history;

vec4 historyAt(vec2 point) { return textureLod(history, point / vec2(frame.outputSize), 0.0); }

// What moves is resampled in every frame, so the least blur in the filter adds up. This one is six pixels
// wide: Lagrange's cubic, and more than the quintic's share of the fourth differences, which keeps finer
// detail. Each axis corrects one bilinear tap of the middle four, so it takes nine taps and not 36.
vec4 resampleHistory(vec2 point) {
    vec2 corner = floor(point - 0.5) + 0.5, t = point - corner, u = 1.0 - t;
    vec2 second0 = t * u * (1.0 + u) / 6.0, second1 = t * u * (1.0 + t) / 6.0;
    vec2 fourth0 = 0.08 * second0 * (1.0 + t) * (2.0 + u), fourth1 = 0.08 * second1 * (1.0 + u) * (2.0 + t);
    vec2 weights[4] = {fourth0, fourth1 - second0 - 4.0 * fourth0, fourth0 - second1 - 4.0 * fourth1, fourth1};
    vec2 middle = corner + (t - second0 + 2.0 * second1 - 4.0 * fourth0 + 6.0 * fourth1) / (1.0 - weights[0] - weights[1] - weights[2] - weights[3]);

    vec4 inner = historyAt(middle);
    vec3 color = inner.rgb, brightest = color, dimmest = color;
    for (int i = 0; i < 4; i++) {
        vec2 there = corner + float(i < 2 ? i - 2 : i);
        vec3 beside = historyAt(vec2(there.x, middle.y)).rgb, above = historyAt(vec2(middle.x, there.y)).rgb;
        color += (beside - inner.rgb) * weights[i].x + (above - inner.rgb) * weights[i].y;
        brightest = max(brightest, max(beside, above)), dimmest = min(dimmest, min(beside, above));
    }
    // Beside a glint, the negative lobes would draw a dark ring. Without that ring, the glint must not overshoot either.
    if (largest(brightest) > 1.0 + 3.0 * largest(inner.rgb)) return inner;
    return vec4(largest(brightest) > 1.0 + 3.0 * largest(dimmest) ? min(color, brightest) : color, inner.a);
}
