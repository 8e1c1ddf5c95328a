#version 460

layout(binding = 2) uniform sampler2D atlas;

layout(location = 0) in vec2 texel;
layout(location = 1) in vec4 color;

layout(location = 0) out vec4 premultiplied;

void main() {
    premultiplied = vec4(color.rgb, 1.0) * color.a * texelFetch(atlas, ivec2(texel), 0).r;
}
