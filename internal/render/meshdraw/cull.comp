#version 460
// Culls for the camera. The late stage tests against the depth that the early one drew.
const bool SHADOWS = false;
layout(constant_id = 0) const bool LATE = false;

#include "cull.glsl"
