// What is to be rasterised.
#include "totals.glsl"

layout(binding = 38) readonly buffer Runs { Run runs[]; };

bool isNeeded(uint step) { return step == STEP_COUNT || (step == STEP_SELECT ? totals.overflows : totals.uneven) != 0u; }
