// Colour spaces and transfer functions. Package hdr has the same in float64.
#ifndef COLOR_GLSL
#define COLOR_GLSL
#include "math.glsl"

// Matrices are written as rows, so a colour goes on the left.
const mat3 BT709_TO_BT2020 = mat3(
    0.627404, 0.329283, 0.043313,
    0.069097, 0.919540, 0.011362,
    0.016391, 0.088013, 0.895595);
const mat3 BT2020_TO_BT709 = mat3(
    1.660491, -0.587641, -0.072850,
    -0.124550, 1.132900, -0.008349,
    -0.018151, -0.100579, 1.118730);

float luminance(vec3 c) { return dot(c, vec3(0.2126, 0.7152, 0.0722)); }

vec3 encodeSRGB(vec3 c) {
    return mix(1.055 * pow(max(c, 1e-6), vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThanEqual(c, vec3(0.0031308)));
}

vec3 decodeSRGB(vec3 c) {
    return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThanEqual(c, vec3(0.04045)));
}

// SMPTE ST 2084.
vec3 encodePQ(vec3 nits) {
    vec3 y = pow(clamp(nits / 10000.0, 1e-20, 1.0), vec3(2610.0 / 16384.0));
    return pow((3424.0 / 4096.0 + 2413.0 / 128.0 * y) / (1.0 + 2392.0 / 128.0 * y), vec3(2523.0 / 32.0));
}

// The brightest value that every channel of every colour target can hold.
const float BRIGHTEST = 64512.0;

// Makes a colour finite and positive. It looks at bits, since compilers assume that NaN never happens.
vec3 finite(vec3 c) {
    bvec3 nanOrNegative = greaterThan(floatBitsToUint(c), uvec3(0x7f800000u));
    return mix(min(c, BRIGHTEST), vec3(0.0), nanOrNegative);
}

// Radiance may be far over what a target's colours hold, so only what is no number is dropped.
vec3 numbersOf(vec3 c) { return mix(c, vec3(0.0), greaterThanEqual(floatBitsToUint(c), uvec3(0x7f800000u))); }

// A store to a small float may round toward zero, so colours are rounded to nearest first.
// A threshold other than a half, from 0 to under 1, dithers them.
vec3 rounded(vec3 c, uvec3 mantissaBits, float threshold) {
    uvec3 dropped = 23u - mantissaBits;
    return uintBitsToFloat((floatBitsToUint(finite(c)) + uvec3(threshold * vec3(uvec3(1u) << dropped))) >> dropped << dropped);
}

vec3 forR11G11B10(vec3 c, float threshold) { return rounded(c, uvec3(6u, 6u, 5u), threshold); }
vec3 forR11G11B10(vec3 c) { return forR11G11B10(c, 0.5); }
vec3 forHalf(vec3 c) { return rounded(c, uvec3(10u), 0.5); }

// Nine bits of each channel under one exponent, so that a faint colour is as precise as a strong one.
uint packSharedExponent(vec3 c) {
    c = finite(c);
    int exponent = max(int(floatBitsToUint(largest(c) * (1.0 + 1.0 / 1024.0)) >> 23) - 111, 0);
    uvec3 mantissas = uvec3(c * exp2(float(24 - exponent)) + 0.5);
    return min(mantissas.r, 511u) | min(mantissas.g, 511u) << 9 | min(mantissas.b, 511u) << 18 | exponent << 27;
}

vec3 unpackSharedExponent(uint word) { return vec3(uvec3(word, word >> 9, word >> 18) & 511u) * exp2(float(word >> 27) - 24.0); }

// An invertible squeeze into 0..1, so that one bright sample cannot dominate a filter.
vec3 compress(vec3 c) { return c / (1.0 + largest(c)); }
vec3 expand(vec3 c) { return c / max(1.0 - largest(c), 1.0 / BRIGHTEST); }

#endif
