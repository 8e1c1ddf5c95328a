#include "color.glsl"
#include "unlit.glsl"

readonly buffer ThisExposure { Exposure exposure; };
uniform sampler2D resolved;
uniform sampler2D resolvedUnlit;

const float MIDDLE_GREY = 0.18;

// How far over middle grey a colour will be shown, within the range of a grid's slices.
float stopsOf(vec3 color, int slices) {
    float reach = 0.5 * float(slices - 1);
    return clamp(log2(max(luminance(color) * exposure.wanted / exposure.applied / MIDDLE_GREY, 1e-9)), -reach, reach);
}
