// An unlit colour is already a display's. It is stored without exposure, and is not tone mapped.
// So beside the scene's colour goes its unlit coverage: the share of each pixel that is unlit.
#ifndef UNLIT_GLSL
#define UNLIT_GLSL
#include "frame.glsl"

float fetchUnlit(sampler2D coverage, ivec2 pixel) { return enabled(FEATURE_UNLIT) ? texelFetch(coverage, pixel, 0).r : 0.0; }

#define storeUnlit(coverage, pixel, share) if (enabled(FEATURE_UNLIT)) imageStore(coverage, pixel, vec4(share))

#endif
