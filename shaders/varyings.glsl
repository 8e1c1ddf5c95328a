// What mesh.vert hands to a fragment shader. VARYING is in or out.
layout(location = 0) VARYING vec4 uv;
layout(location = 1) VARYING vec4 color;
layout(location = 2) VARYING vec3 worldPosition;
layout(location = 3) VARYING vec3 normal;
layout(location = 4) VARYING vec4 tangent;
layout(location = 5) flat VARYING uint material;
layout(location = 6) flat VARYING uint instance;
layout(location = 7) flat VARYING uvec2 drawn; // As drawn.glsl says.
