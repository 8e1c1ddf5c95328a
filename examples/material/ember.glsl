// A solid that burns away from the top, along a glowing edge.
// Parameter 0 is the edge's radiance and its width, and parameter 1 how fast it falls, in x.

float hash(vec3 cell) { return fract(sin(dot(cell, vec3(12.9898, 78.233, 37.719))) * 43758.5453); }

float noise(vec3 p) {
    vec3 cell = floor(p), t = smoothstep(0.0, 1.0, fract(p));
    float sum = 0.0;
    for (int i = 0; i < 8; i++) {
        vec3 corner = vec3(i & 1, i >> 1 & 1, i >> 2), weight = mix(1.0 - t, t, corner);
        sum += hash(cell + corner) * weight.x * weight.y * weight.z;
    }
    return sum;
}

void keelSurface(KeelPoint p, inout KeelSurface s) {
    float front = 2.5 - p.parameters[1].x * p.time;
    float left = front - p.position.y - noise(3.0 * p.position) - 0.3 * noise(9.0 * p.position);
    float heat = 1.0 - smoothstep(0.0, p.parameters[0].w, left), soot = 1.0 - smoothstep(0.1, 0.5, left);
    s.alpha = step(0.0, left);
    s.baseColor *= 1.0 - 0.97 * soot;
    s.roughness = mix(s.roughness, 1.0, soot);
    s.emission = p.parameters[0].rgb * heat * heat;
}
