// The scene's geometry, at bindings 2 to 5. Vertex shaders fetch for themselves.
#include "layout.glsl"

layout(binding = 2) readonly buffer Instances { Instance instances[]; };
layout(binding = 3) readonly buffer DrawOrder { uint drawOrder[]; };
layout(binding = 4) readonly buffer Positions { float positions[]; };
layout(binding = 5) readonly buffer VertexAttributes { Attributes attributes[]; };

layout(push_constant) uniform DrawBlock { Draw draw; };

vec4 fetchPosition(uint vertex) {
    return vec4(positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2], 1.0);
}

// Every shader must give a vertex the very same depth, or a pass would fail the test against an earlier one.
invariant gl_Position;

void placeVertex() {
    gl_Position = draw.worldToClip * vec4(fetchPosition(gl_VertexIndex) * instances[drawOrder[gl_InstanceIndex]].toWorld, 1.0);
}

vec4 unpackColor(uvec2 color) { return vec4(unpackUnorm2x16(color.x), unpackUnorm2x16(color.y)); }
