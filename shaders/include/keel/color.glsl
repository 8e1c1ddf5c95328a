// Colours are linear BT.709.
#ifndef KEEL_COLOR_GLSL
#define KEEL_COLOR_GLSL

float keelLuminance(vec3 c) { return dot(c, vec3(0.2126, 0.7152, 0.0722)); }

vec3 keelEncodeSRGB(vec3 c) {
    return mix(1.055 * pow(max(c, 1e-6), vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThanEqual(c, vec3(0.0031308)));
}

vec3 keelDecodeSRGB(vec3 c) {
    return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThanEqual(c, vec3(0.04045)));
}

// Makes a colour finite and positive, and rounds it to nearest, where a store might round it down.
vec3 keelRounded(vec3 c, uvec3 mantissaBits) {
    uvec3 dropped = 23u - mantissaBits;
    c = mix(min(c, 64512.0), vec3(0.0), greaterThan(floatBitsToUint(c), uvec3(0x7f800000u)));
    return uintBitsToFloat((floatBitsToUint(c) + (uvec3(1u) << (dropped - 1u))) >> dropped << dropped);
}

// The texel to store for a colour.
vec4 keelForSceneColor(vec3 c) { return vec4(keelRounded(c, uvec3(6u, 6u, 5u)), 1.0); }
vec4 keelForResolved(vec3 c) { return vec4(keelRounded(c, uvec3(10u)), 1.0); }

#endif
