#version 460
// Culls for the shadow maps that are due.
const bool SHADOWS = true, LATE = false;

#include "cull.glsl"
