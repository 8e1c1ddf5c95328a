// What is to be rasterised.
#include "types.glsl"

layout(binding = 38) readonly buffer Runs { Run runs[]; };
layout(binding = 39) readonly buffer LayerTotals { Totals totals; };

bool isNeeded(uint step) { return step != STEP_SELECT || totals.overflows != 0u; }
