#version 460
// Notes a view's trend for each cell that its rays keep alive, in a cache that several views share.
#include "gather.glsl"
#include "radiance_cache.glsl"

layout(local_size_x = UPDATE_GROUP) in;

uniform sampler2D change;
writeonly buffer CellChanges { float cellChanges[]; };

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if ((cells[slot].normal & cache.shotMask) != cache.shot) return;
    cellChanges[slot] = changeForCell(change, slot, frame.worldToClip * vec4(cells[slot].position, 1.0), frame.sceneSize, cache.stride, cache.clock);
}
