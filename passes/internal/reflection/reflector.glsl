// It follows environment.glsl and surfaces.glsl.

// How far the top layer of a surface shows traced rays.
float tracedShare(Surface s) {
    bool reflects = s.model != MODEL_UNLIT && s.model != MODEL_HAIR && (s.metallic + s.specular > 0.0 || s.model == MODEL_CLEAR_COAT || hasLobes(s));
    return reflects ? tracedShare(topRoughness(s), s.model == MODEL_CLEAR_COAT ? 0.0 : s.metallic) : 0.0;
}
