#version 460
// Makes the block that custom passes read, in one thread.
#include "exposure.glsl"
#include "include/keel/constants.glsl"

layout(local_size_x = 1) in;

layout(std140) writeonly buffer Result { KeelFrame result; };

layout(push_constant) uniform Push {
    ivec2 previousSceneSize;
    float time, deltaTime;
    uint age;
};

void main() {
    // Depth is a z + b. Both matrices are written out, since a general inverse would lose the far distance.
    float a = orthographic() ? 1.0 / (frame.far - frame.near) : 0.0, b = orthographic() ? frame.far * a : frame.near;
    mat4 toClip = mat4(0.0), toView = mat4(0.0);
    toClip[0].x = 1.0 / frame.unproject.x, toClip[1].y = 1.0 / frame.unproject.y, toClip[2].z = a, toClip[3].z = b;
    toView[0].x = frame.unproject.x, toView[1].y = frame.unproject.y, toView[3].xy = -frame.axis * frame.unproject;
    if (orthographic()) {
        toClip[3].xyw = vec3(frame.axis, 1.0);
        toView[2].z = frame.far - frame.near, toView[3].zw = vec2(-frame.far, 1.0);
    } else {
        toClip[2].xyw = -vec3(frame.axis, 1.0);
        toView[2].w = 1.0 / b, toView[3].z = -1.0;
    }
    mat4 worldToView = frame.worldToView, viewToWorld = frame.viewToWorld;
    worldToView[3].xyz -= mat3(worldToView) * frame.origin, viewToWorld[3].xyz += frame.origin;
    result = KeelFrame(worldToView, viewToWorld, toClip, toView, frame.viewToPreviousClip,
        frame.sceneSize, age == 0u ? frame.sceneSize : previousSceneSize, frame.outputSize, frame.jitter,
        time, deltaTime, preExposure(), age);
}
