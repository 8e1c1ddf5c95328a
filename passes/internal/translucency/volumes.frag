#version 460
#include "volumes.glsl"

void main() {
    standInGBuffer();
}
