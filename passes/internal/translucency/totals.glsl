#include "types.glsl"

layout(binding = 39) readonly buffer LayerTotals { Totals totals; };
