// From a material to the G-buffer's texels. It follows material.glsl.
#include "exposure.glsl"
#include "lightmap.glsl"

layout(constant_id = 2) const uint ONLY_MODEL = 0u; // If not zero, every material has it.

// Emission is as SceneColor stores it. Without a velocity, the surface stands still.
// Place is the instance's in the lightmap, or 0.
Texel deferredTexel(uint m, Interpolants v, vec3 baseColor, uint place, bool castsContactShadow, bool moving, vec2 velocity, out vec3 emission) {
    Surface s = evaluateMaterial(m, ONLY_MODEL != 0u ? ONLY_MODEL : materials.at[m].model, v, baseColor, emission);
    if (BAKED_SCENE && place != 0u && s.model != MODEL_UNLIT && s.model != MODEL_HAIR) emission += takeLightmap(s, place, v);
    s.castsContactShadow = castsContactShadow;
    s.velocity = velocity;
    if (moving) s.mask |= HAS_VELOCITY;
    emission *= preExposure();
    if (s.model == MODEL_UNLIT) emission += s.baseColor;
    emission = forR11G11B10(emission);
    return packSurface(s);
}
