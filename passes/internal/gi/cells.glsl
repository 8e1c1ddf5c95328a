// What update.comp and trace.comp share. They take turns in one pass, so every binding has a number.

layout(binding = 14) buffer LiveCells { uint liveCells[]; };
layout(binding = 15) buffer CellSamples { vec4 cellSamples[]; };
layout(binding = 16) uniform sampler2D lastChange;

const uint NO_CELL = ~0u;
