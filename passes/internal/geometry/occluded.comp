#version 460
// Marks the edges of the box of each instance that occlusion culled, in an image that starts empty.
#include "bounds.glsl"
#include "mesh.glsl"

layout(local_size_x = BLOCK_GROUPS) in;

readonly buffer States { uint states[]; };
layout(r8) uniform image2D outlines;

void drawEdge(vec4 from, vec4 to) {
    vec2 a = (from.xy / from.w * 0.5 + 0.5) * frame.sceneSize, b = (to.xy / to.w * 0.5 + 0.5) * frame.sceneSize;
    float steps = clamp(ceil(distance(a, b)), 1.0, 8192.0);
    for (float i = 0.0; i <= steps; i++) {
        ivec2 pixel = ivec2(floor(mix(a, b, i / steps)));
        if (inScene(pixel)) imageStore(outlines, pixel, vec4(1.0));
    }
}

void main() {
    if (states[gl_GlobalInvocationID.x] != STATE_OCCLUDED) return;
    ClusterGroup group = groups.at[gl_GlobalInvocationID.x];
    ClipBox box = clipBox(frame.worldToClip, instances.at[group.instance].toWorld, submeshes.at[group.submesh].center, submeshes.at[group.submesh].extent);
    for (int corner = 0; corner < 8; corner++) {
        for (int axis = 1; axis < 8; axis *= 2) {
            if ((corner & axis) == 0) drawEdge(cornerOf(box, corner), cornerOf(box, corner | axis));
        }
    }
}
