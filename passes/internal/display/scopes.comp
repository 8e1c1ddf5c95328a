#version 460
// Counts the HDR picture's pixels by their brightest channel. A work group takes one column of the waveform.
#include "picture.glsl"

layout(local_size_x = 1, local_size_y = SCOPE_LEVELS) in;

buffer Scopes { Levels scopes; };

shared uint counts[SCOPE_LEVELS];

void main() {
    int column = int(gl_WorkGroupID.x), thread = int(gl_LocalInvocationID.y);
    int left = column * frame.outputSize.x / SCOPE_COLUMNS;
    int width = max((column + 1) * frame.outputSize.x / SCOPE_COLUMNS - left, 1), pixels = width * frame.outputSize.y;
    counts[thread] = 0u;
    barrier();
    for (int i = thread; i < pixels; i += SCOPE_LEVELS) {
        float nits = largest(displayTransform(sceneLight(ivec2(left + i % width, i / width)), HDR_LOOK)) * display.paperWhiteNits;
        atomicAdd(counts[min(int(encodePQ(vec3(nits)).x * SCOPE_LEVELS), SCOPE_LEVELS - 1)], 1u);
    }
    barrier();
    float share = float(counts[thread]) / float(pixels);
    scopes.waveform[column].shares[thread] = share;
    atomicAdd(scopes.histogram[thread], uint(share * SCOPE_WHOLE / SCOPE_COLUMNS + 0.5));
}
