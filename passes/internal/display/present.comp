#version 460
// Sharpens, adds bloom, tone maps, grades and encodes one output.
#include "output.glsl"
#include "picture.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 1) const bool IN_NITS = false; // For a linear output.

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inOutput(pixel)) return;
    vec4 light = sceneLight(pixel);
    if (ENCODING == ENCODE_LINEAR) writeLinear(pixel, IN_NITS ? displayTransform(light, HDR_LOOK) * display.paperWhiteNits : light.rgb);
    else writeDisplay(pixel, displayTransform(light, ENCODING == ENCODE_SRGB ? SDR_LOOK : HDR_LOOK), 1.0 - light.a);
}
