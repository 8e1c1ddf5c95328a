// The last frame's exposure. Colours are stored pre-exposed, so that small floats hold them.
#ifndef EXPOSURE_GLSL
#define EXPOSURE_GLSL
#include "frame.glsl"

layout(binding = 1) readonly buffer LastExposure { Exposure lastExposure; };

float preExposure() { return frame.preExposure != 0.0 ? frame.preExposure : lastExposure.wanted; }

// Brings a colour that the last frame stored to this frame's pre-exposure.
float historyGain() { return preExposure() / max(lastExposure.applied, 1e-20); }

#endif
