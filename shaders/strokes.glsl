// Lines and points are drawn as quads, whose size is in the output's pixels, so that it does not follow the scene's.
#ifndef STROKES_GLSL
#define STROKES_GLSL
#include "frame.glsl"

// A quad that could fall between the scene's samples is drawn wider, and as much fainter.
struct Stroke {
    vec2 along, across; // From its centre line's ends to its corners, in NDC.
    float coverage;
};

// The ends are in clip space, and one of them may be behind the camera.
Stroke lineStroke(vec4 from, vec4 to) {
    vec2 size = vec2(frame.outputSize), along = direction(vec3((to.xy * from.w - from.xy * to.w) * size, 0.0)).xy, across = vec2(-along.y, along.x);
    vec2 spacing = abs(across) * size / vec2(frame.sceneSize);
    float width = max(max(spacing.x, spacing.y), 1.0);
    return Stroke(vec2(0.0), across * width / size, 1.0 / width);
}

Stroke pointStroke() {
    vec2 size = vec2(frame.outputSize);
    float side = max(size.y / 270.0, 2.0);
    vec2 drawn = max(size / vec2(frame.sceneSize), side);
    return Stroke(vec2(drawn.x / size.x, 0.0), vec2(0.0, drawn.y / size.y), side * side / (drawn.x * drawn.y));
}

Stroke strokeOf(uint corners, vec4 from, vec4 to) { return corners == 2u ? lineStroke(from, to) : pointStroke(); }

#endif
