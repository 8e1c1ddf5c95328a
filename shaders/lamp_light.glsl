// What a surface reflects of a lamp. It follows reflectLight in shading.glsl.

// The radiance toward the eye, if the share lit of the lamp's light arrives.
vec3 reflectLamp(Shading at, Light lamp, float lit) {
    vec3 l, lux = lampLux(lamp, at.p, l);
    return lux == vec3(0.0) ? lux : lux * reflectLight(at, l, lit);
}
