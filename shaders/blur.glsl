// The bindings that depth of field and motion blur share. lens.comp says what blurs holds.
#include "color.glsl"
#include "frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 1) uniform sampler2D sharp;
layout(binding = 2) uniform sampler2D blurs;
layout(binding = 3) uniform sampler2D reaching;
layout(binding = 4, rgba16f) uniform writeonly image2D blurred;

ivec2 outputPixelAt(vec2 point) { return clamp(ivec2(floor(point)), ivec2(0), frame.outputSize - 1); }
