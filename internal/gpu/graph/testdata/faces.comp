#version 450
// Gives each face of a cube one more than the opposite face of another.
layout(local_size_x = 1) in;
layout(binding = 0) uniform samplerCube source;
layout(binding = 1, r32f) writeonly uniform imageCube faces;

void main() {
    ivec3 at = ivec3(gl_GlobalInvocationID);
    vec3 opposite = vec3(0.0);
    opposite[at.z / 2] = at.z % 2 == 0 ? -1.0 : 1.0;
    imageStore(faces, at, textureLod(source, opposite, 0.0) + 1.0);
}
