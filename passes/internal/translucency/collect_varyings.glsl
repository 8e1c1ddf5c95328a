// What collect.vert hands to collect.frag. VARYING is in or out.
layout(push_constant) uniform Constants { CollectDraw draw; };

layout(location = 0) VARYING vec4 uv;
layout(location = 1) VARYING vec4 color;
layout(location = 2) flat VARYING uvec3 primitive; // Its group, its first index and its material.
layout(location = 3) flat VARYING int hidden;
layout(location = 4) flat VARYING float coverage; // Of a line or a point that is drawn wider than it is.
