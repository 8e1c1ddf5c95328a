// What mesh.vert hands to a fragment shader. VARYING is in or out.
layout(push_constant) uniform DrawBlock { Draw draw; };

layout(location = 0) VARYING vec4 uv;
layout(location = 1) VARYING vec4 color;
layout(location = 2) VARYING vec4 worldPosition; // W takes the mesh's units to metres.
layout(location = 3) VARYING vec3 normal;
layout(location = 4) VARYING vec4 tangent;
layout(location = 5) VARYING vec4 previousClip;
layout(location = 6) flat VARYING uint traits; // The bits below, and above them the material.
layout(location = 7) flat VARYING uint instance;

const uint IS_MOVING = 1u, CASTS_CONTACT_SHADOW = 2u, MATERIAL_SHIFT = 2u;
