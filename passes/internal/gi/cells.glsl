// What update.comp and trace.comp share. They take turns in one pass, so every binding has a number.

layout(binding = 14) buffer LiveCells { uint liveCells[]; };
layout(binding = 15) buffer CellSamples { vec4 cellSamples[]; };
layout(binding = 16) uniform sampler2D lastChange;
// Reflections are traced beside the other rays, so they have their own.
layout(binding = 18) buffer ReflectedRequests { uint reflectedRequests[]; };
layout(binding = 31) readonly buffer ReflectedVisits { Visit reflectedVisits[]; };
layout(binding = 34) readonly buffer CellChanges { float cellChanges[]; };

const uint NO_CELL = ~0u;
