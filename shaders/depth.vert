#version 460
#include "mesh.glsl"

void main() {
    placeVertex();
}
