#version 460

layout(binding = 0) uniform sampler2D newDepth;

void main() {
    float depth = texelFetch(newDepth, ivec2(gl_FragCoord.xy), 0).r;
    if (depth == 0.0) discard;
    gl_FragDepth = depth;
}
