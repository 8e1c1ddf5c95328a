#ifndef MATH_GLSL
#define MATH_GLSL

const float PI = 3.14159265359;

#define saturate(x) clamp(x, 0.0, 1.0)

float square(float x) { return x * x; }
float largest(vec3 v) { return max(v.x, max(v.y, v.z)); }

// Normalises a vector that may be zero.
vec3 direction(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }

// Two vectors in three registers. Which is 0 for the first, and 1 for the second.
uvec3 packHalves(vec3 a, vec3 b) { return uvec3(packHalf2x16(vec2(a.x, b.x)), packHalf2x16(vec2(a.y, b.y)), packHalf2x16(vec2(a.z, b.z))); }

vec3 unpackHalves(uvec3 words, int which) {
    words >>= 16 * which;
    return vec3(unpackHalf2x16(words.x).x, unpackHalf2x16(words.y).x, unpackHalf2x16(words.z).x);
}

// The point of the octahedron, which is not of unit length.
vec3 unfoldOctahedral(vec2 e) {
    vec3 n = vec3(e, 1.0 - abs(e.x) - abs(e.y));
    n.xy -= max(-n.z, 0.0) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(n.xy, vec2(0.0)));
    return n;
}

vec3 decodeOctahedral(vec2 e) { return normalize(unfoldOctahedral(e)); }

vec2 encodeOctahedral(vec3 n) {
    n /= abs(n.x) + abs(n.y) + abs(n.z);
    return n.z >= 0.0 ? n.xy : (1.0 - abs(n.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(n.xy, vec2(0.0)));
}

// A frame whose third axis is n (Duff et al. 2017).
mat3 basisAround(vec3 n) {
    float s = n.z >= 0.0 ? 1.0 : -1.0, a = -1.0 / (s + n.z), b = n.x * n.y * a;
    return mat3(1.0 + s * n.x * n.x * a, s * b, -s * n.x, b, s + n.y * n.y * a, -n.y, n);
}

// The matrix that carries normals as m carries positions. Its results need normalising.
mat3 normalMatrix(mat3 m) {
    m /= max(largest(abs(m[0]) + abs(m[1]) + abs(m[2])), 1e-30);
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return dot(m[0], cofactors[0]) < 0.0 ? -cofactors : cofactors; // A mirror would turn them inside out.
}

// Point i of n, spread evenly over the unit disc.
vec2 discPoint(float i, float n, float turn) {
    float angle = 2.39996323 * i + 2.0 * PI * turn;
    return sqrt((i + 0.5) / n) * vec2(cos(angle), sin(angle));
}

// Noise from 0 to 1 whose values are spread evenly over any few neighbouring pixels (Jimenez),
// and over any few consecutive frames.
float gradientNoise(vec2 pixel, uint sequence) {
    return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))) + 0.618034 * float(sequence & 1023u));
}

uint hashed(uint x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

// Two unrelated numbers from 0 to 1.
vec2 whiteNoise(uvec2 pixel, uint sequence) {
    return unpackUnorm2x16(hashed(pixel.x * 0x9e3779b1u ^ pixel.y * 0x85ebca77u ^ sequence * 0xc2b2ae3du));
}

#endif
