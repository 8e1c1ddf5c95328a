// Fixed work, about half arithmetic and half reads. Reports hold its time, so a change needs a new Version.
#version 460

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Result { float result[]; };

void main() {
    uint thread = gl_GlobalInvocationID.x, mask = source.length() - 1;
    vec4 sum = vec4(1, 2, 3, 4);
    for (uint turn = 0; turn < 64; turn++) {
        float value = source[(thread + turn * 65600) & mask];
        for (int i = 0; i < 8; i++) {
            sum = fma(sum.yzwx, vec4(0.5), vec4(value));
        }
    }
    result[thread] = sum.x + sum.y + sum.z + sum.w;
}
