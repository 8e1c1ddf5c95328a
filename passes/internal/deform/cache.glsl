// Plays a geometry cache's tracks, as internal/data/animcache does. It reads them from `data`.
// A track is its number of keys, and then for each a time, a position, a quaternion and a scale.

const uint keyWords = 9u;

struct Key {
    float seconds;
    vec3 position;
    vec4 rotation;
    float scale;
};

Key loadKey(uint at) {
    vec4 rotation = uintBitsToFloat(uvec4(data[at + 4u], data[at + 5u], data[at + 6u], data[at + 7u]));
    return Key(uintBitsToFloat(data[at]), loadOffset(at + 1u), rotation, uintBitsToFloat(data[at + 8u]));
}

Key keyAt(uint track, float seconds) {
    uint count = data[track], keys = track + 1u, low = 0u;
    for (uint high = count; high - low > 1u;) {
        uint middle = (low + high) / 2u;
        if (uintBitsToFloat(data[keys + middle * keyWords]) <= seconds) low = middle;
        else high = middle;
    }
    Key a = loadKey(keys + low * keyWords), b = loadKey(keys + min(low + 1u, count - 1u) * keyWords);
    float share = b.seconds > a.seconds ? clamp((seconds - a.seconds) / (b.seconds - a.seconds), 0.0, 1.0) : 0.0;
    vec4 rotation = mix(a.rotation, b.rotation, share);
    return Key(seconds, a.position + (b.position - a.position) * share, rotation * inversesqrt(max(dot(rotation, rotation), 1e-12)), mix(a.scale, b.scale, share));
}

vec3 turned(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

// playTrack takes a vertex from where the first key put it to where it is at a time.
void playTrack(uint track, float seconds, inout vec3 position, inout vec3 normal, inout vec3 tangent) {
    Key first = loadKey(track + 1u), now = keyAt(track, seconds);
    vec4 back = vec4(-first.rotation.xyz, first.rotation.w);
    position = now.position + now.scale * turned(now.rotation, turned(back, position - first.position));
    normal = turned(now.rotation, turned(back, normal));
    tangent = turned(now.rotation, turned(back, tangent));
}
