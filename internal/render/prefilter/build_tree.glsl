// A work group builds one tree, from its leaves up. A leaf is four texels, which mirrorTexel gives.
layout(local_size_x = 256) in;

layout(binding = 1) coherent buffer Tree { Patch tree[]; };

float sumOf(vec3 c) { return c.r + c.g + c.b; }

// Until it is finished, a patch's directions are sums.
void add(inout Patch sum, Patch part) {
    sum.power += part.power, sum.solidAngle += part.solidAngle, sum.peak = max(sum.peak, part.peak);
    sum.hotspot += part.hotspot * sumOf(part.power), sum.center += part.center * part.solidAngle;
}

Patch finished(Patch p, bool leaf) {
    float power = sumOf(p.power);
    p.center /= p.solidAngle;
    p.hotspot = power > 1e-20 ? p.hotspot / power : p.center;
    // A narrow lobe would magnify an offset that is only rounding error.
    if (distance(p.hotspot, p.center) < 1e-5) p.hotspot = p.center;
    float contrast = clamp(p.peak * p.solidAngle / max(power, 1e-20), 1.0, 400.0);
    p.reach = leaf ? 0.0 : sqrt(0.5 * p.solidAngle * contrast);
    return p;
}

int evenBits(uint x) {
    x &= 0x5555u, x = (x | x >> 1) & 0x3333u, x = (x | x >> 2) & 0x0f0fu;
    return int((x | x >> 4) & 0xffu);
}

void main() {
    const Patch NOTHING = Patch(vec3(0.0), 0.0, vec3(0.0), 0.0, vec3(0.0), 0.0);
    uint root = gl_WorkGroupID.x, first = root, count = 1u;
    int size = imageSize(mirror).x, rootSide = size / int(ROOTS_ACROSS), face = int(root / (ROOTS_ACROSS * ROOTS_ACROSS));
    for (int side = rootSide; side > 2; side /= 2) first = firstChild(first), count *= 4u;

    ivec2 corner = ivec2(root % ROOTS_ACROSS, root / ROOTS_ACROSS % ROOTS_ACROSS) * rootSide;
    for (uint i = gl_LocalInvocationIndex; i < count; i += gl_WorkGroupSize.x) {
        Patch sum = NOTHING;
        for (uint k = 4u * i; k < 4u * i + 4u; k++) {
            ivec3 texel = ivec3(corner + ivec2(evenBits(k), evenBits(k >> 1)), face);
            vec3 radiance = mirrorTexel(texel, size), d = cubeDirection(face, (vec2(texel.xy) + 0.5) / float(size));
            float solidAngle = square(2.0 / float(size)) / (dot(d, d) * length(d));
            add(sum, Patch(radiance * solidAngle, solidAngle, normalize(d), sumOf(radiance), normalize(d), 0.0));
        }
        tree[first + i] = finished(sum, true);
    }
    while (count > 1u) {
        memoryBarrierBuffer();
        barrier();
        first = (first - ROOTS) / 4u, count /= 4u;
        for (uint i = gl_LocalInvocationIndex; i < count; i += gl_WorkGroupSize.x) {
            Patch sum = NOTHING;
            for (uint k = 0u; k < 4u; k++) add(sum, tree[firstChild(first + i) + k]);
            tree[first + i] = finished(sum, false);
        }
    }
}
