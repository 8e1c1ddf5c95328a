#ifndef MATH_GLSL
#define MATH_GLSL

const float PI = 3.14159265359;

#define saturate(x) clamp(x, 0.0, 1.0)

float square(float x) { return x * x; }
float largest(vec3 v) { return max(v.x, max(v.y, v.z)); }

// Normalises a vector that may be zero.
vec3 direction(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }

vec3 decodeOctahedral(vec2 e) {
    vec3 n = vec3(e, 1.0 - abs(e.x) - abs(e.y));
    n.xy -= max(-n.z, 0.0) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(n.xy, vec2(0.0)));
    return normalize(n);
}

// Noise from 0 to 1 whose values are spread evenly over any few neighbouring pixels (Jimenez),
// and over any few consecutive frames.
float gradientNoise(vec2 pixel, uint sequence) {
    return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))) + 0.618034 * float(sequence & 1023u));
}

// Two unrelated numbers from 0 to 1.
vec2 whiteNoise(uvec2 pixel, uint sequence) {
    uint h = pixel.x * 0x9e3779b1u ^ pixel.y * 0x85ebca77u ^ sequence * 0xc2b2ae3du;
    h = (h ^ h >> 16) * 0x7feb352du;
    h = (h ^ h >> 15) * 0x846ca68bu;
    return unpackUnorm2x16(h ^ h >> 16);
}

#endif
