// The three lobes of Sadeghi et al. 2010, "An Artist Friendly Hair Shading System".
#ifndef HAIR_GLSL
#define HAIR_GLSL
#include "gbuffer.glsl"

const float TERTIARY_WIDTH = 8.0, TERTIARY_OFFSET = 3.0, TERTIARY_SPREAD = 30.0;
const float FULL_SHIFT = 16.0; // The degrees by which a shift of 1 moves the lobes.

// A Gaussian of unit height, so that a lobe's width leaves its brightness alone.
#define bell(width, x) exp(-0.5 * ((x) / (width)) * ((x) / (width)))

// The radiance toward v for each lux from l. A strand has no normal, so there is no N·L.
vec3 reflectOffHair(Strand h, vec3 baseColor, vec3 v, vec3 l) {
    float sinI = clamp(dot(h.tangent, l), -1.0, 1.0), sinR = clamp(dot(h.tangent, v), -1.0, 1.0);
    float cosI = sqrt(1.0 - sinI * sinI), cosR = sqrt(1.0 - sinR * sinR);
    float halfAngle = degrees(0.5 * (atan(sinI, cosI) + atan(sinR, cosR))) - FULL_SHIFT * h.shift;
    float cosD2 = 0.5 + 0.5 * (cosI * cosR + sinI * sinR);

    // The angle around the strand, by its halves, which stay precise where it is near 0 or 180.
    vec3 aroundL = direction(l - h.tangent * sinI), aroundV = direction(v - h.tangent * sinR);
    float cosHalfPhi = 0.5 * length(aroundL + aroundV), sinHalfPhi = 0.5 * length(aroundL - aroundV);
    float fromBehind = degrees(2.0 * atan(cosHalfPhi, max(sinHalfPhi, 1e-9)));

    vec3 lobes = h.strength * bell(vec3(h.width, TERTIARY_WIDTH), halfAngle - vec3(h.offset, TERTIARY_OFFSET));
    vec3 f = (lobes.x + lobes.y * baseColor) * cosHalfPhi + lobes.z * baseColor * bell(TERTIARY_SPREAD, fromBehind);
    return (f / max(cosD2, 0.01) + baseColor / PI) * cosI;
}

// The direction, in the plane of the strand and the eye, from which a lobe with this offset takes its light.
vec3 hairLobeDirection(Strand h, vec3 v, float offset) {
    float sinR = clamp(dot(h.tangent, v), -1.0, 1.0);
    float angle = radians(2.0 * (offset + FULL_SHIFT * h.shift)) - asin(sinR);
    return h.tangent * sin(angle) + direction(v - h.tangent * sinR) * cos(angle);
}

#endif
