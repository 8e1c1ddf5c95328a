#version 460
// Blends this frame's marks into the coverage of the last, as TAA does with colours.
#include "coverage.glsl"

readonly buffer Marks { uvec2 marks[]; };
readonly buffer LastCoverage { uvec2 lastCoverage[]; };
writeonly buffer OutlineCoverage { uvec2 coverage[]; };
writeonly buffer OutlineTiles { uint tiles[]; };

layout(push_constant) uniform Constants { uint age; }; // The frames that the last coverage holds.

const float MOVING_BLEND = 1.0 / 8.0, STILL_BLEND = 1.0 / 32.0;

shared bool covered;

float lastShareAt(vec2 point) {
    ivec2 corner = ivec2(floor(point - 0.5));
    vec2 weights = point - 0.5 - vec2(corner);
    vec4 shares;
    for (int i = 0; i < 4; i++) shares[i] = uintBitsToFloat(lastCoverage[outputIndex(corner + ivec2(i & 1, i >> 1))].y);
    vec2 rows = mix(shares.xz, shares.yw, weights.x);
    return mix(rows.x, rows.y, weights.y);
}

uvec2 gather(ivec2 pixel) {
    vec2 point = (vec2(pixel) + 0.5) * vec2(frame.sceneSize) / vec2(frame.outputSize) + frame.jitter;
    float share = 0.0, marked = 0.0, nearest = 9.0;
    uvec2 mark = uvec2(0u);
    for (int i = 0; i < 9; i++) {
        ivec2 at = ivec2(point) + ivec2(i % 3, i / 3) - 1, inside = clamp(at, ivec2(0), frame.sceneSize - 1);
        uvec2 one = marks[inside.y * frame.sceneSize.x + inside.x];
        vec2 offset = abs(vec2(at) + 0.5 - point), tent = saturate(1.0 - offset);
        if (one.x == 0u) continue;
        share += tent.x * tent.y, marked++;
        if (length(offset) < nearest) mark = one, nearest = length(offset);
    }
    if (age == 0u) return uvec2(mark.x, floatBitsToUint(share));

    // While anything moves, the history counts only at an edge.
    bool moves = frame.history == HISTORY_MOVED;
    if (moves && (marked == 0.0 || marked == 9.0)) return uvec2(mark.x, floatBitsToUint(share));
    float last = lastShareAt(vec2(pixel) + 0.5 - (moves ? unpackHalf2x16(mark.y) : vec2(0.0)));
    share = mix(saturate(last), share, max(1.0 / float(age + 1u), moves ? MOVING_BLEND : STILL_BLEND));
    return uvec2(mark.x != 0u ? mark.x : lastCoverage[outputIndex(pixel)].x, floatBitsToUint(share));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (gl_LocalInvocationIndex == 0u) covered = false;
    barrier();
    uvec2 found = gather(min(pixel, frame.outputSize - 1));
    if (inOutput(pixel)) coverage[outputIndex(pixel)] = found;
    if (uintBitsToFloat(found.y) > 0.125) covered = true;
    barrier();
    if (gl_LocalInvocationIndex == 0u) tiles[outlineTile(ivec2(gl_WorkGroupID.xy))] = uint(covered);
}
