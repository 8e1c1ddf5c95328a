// ObjectID has the instance in each pixel of the G-buffer, and the flags of its appearance. Lighting has no
// binding left, so it is read as a texture. A pass that does so must consume Surfaces.ObjectID.
#include "frame.glsl"
#include "textures.glsl"

// For a pixel that is not sky.
uint appearanceAt(ivec2 pixel) {
    return enabled(FEATURE_SELECTIVE_LIGHTS) ? uint(texelFetch(textureAt(frame.objectID), pixel, 0).g) : DEFAULT_APPEARANCE;
}
