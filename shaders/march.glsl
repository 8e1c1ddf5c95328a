// A ray through the depth buffer.
#include "frame.glsl"

// Its ends are points of the scene's image, each with a measure of depth that is linear on the screen.
struct ScreenRay {
    vec3 from, to;
};

float linearOnScreen(float distance) { return orthographic() ? distance : 1.0 / distance; }

// Takes a ray in view space, and cuts it where it would leave the screen.
ScreenRay screenRay(vec3 start, vec3 along, float reach) {
    if (!orthographic() && along.z > 0.0) reach = min(reach, -0.95 * start.z / along.z);
    vec3 end = start + along * reach;
    ScreenRay ray = ScreenRay(vec3(imagePoint(start), linearOnScreen(-start.z)), vec3(imagePoint(end), linearOnScreen(-end.z)));
    vec2 delta = ray.to.xy - ray.from.xy;
    vec2 room = abs(step(0.0, delta) * vec2(frame.sceneSize) - ray.from.xy) / max(abs(delta), 1e-6);
    ray.to = mix(ray.from, ray.to, min(min(room.x, room.y), 1.0));
    return ray;
}

float pixelsAlong(ScreenRay ray) { return distance(ray.from.xy, ray.to.xy); }
ivec2 pixelAlong(ScreenRay ray, float t) { return ivec2(floor(mix(ray.from.xy, ray.to.xy, t))); }
float distanceAlong(ScreenRay ray, float t) { return linearOnScreen(mix(ray.from.z, ray.to.z, t)); }
