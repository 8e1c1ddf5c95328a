#version 450
// The same colour for five targets.
layout(location = 0) out vec4 colors[5];

void main() {
    for (int i = 0; i < 5; i++) colors[i] = vec4(0.125, 0.5, 0.0, 0.25);
}
