// How rays.glsl finds triangles on a device that has no ray queries: by walking Keel's own trees.

// A ray in the space of the tree that it is in.
struct LocalRay {
    vec3 origin, inverse;
    int axis;   // That along which it goes fastest.
    vec2 shear; // With that as z, it takes the ray to the z axis (Woop, Benthin and Wald, 2013).
};

vec3 withAsZ(int axis, vec3 v) { return vec3(axis == 0 ? v.z : v.x, axis == 1 ? v.z : v.y, axis == 0 ? v.x : axis == 1 ? v.y : v.z); }

LocalRay localRay(vec3 origin, vec3 d) {
    vec3 size = abs(d), inverse = 1.0 / mix(d, vec3(1e-20), lessThan(size, vec3(1e-20)));
    int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    return LocalRay(origin, inverse, axis, -withAsZ(axis, d).xy * withAsZ(axis, inverse).z);
}

vec3 sheared(LocalRay ray, vec3 corner) {
    precise vec3 p = withAsZ(ray.axis, corner - ray.origin);
    precise vec2 aside = fma(ray.shear, p.zz, p.xy);
    return vec3(aside, p.z);
}

// Each step is spelt out, so that an edge gives opposite results in the two triangles that share it.
bool meetsTriangle(LocalRay ray, RayTriangle t, inout Hit hit) {
    vec3 a = sheared(ray, t.a), b = sheared(ray, t.b), c = sheared(ray, t.c);
    precise vec3 areas = vec3(c.x * b.y - c.y * b.x, a.x * c.y - a.y * c.x, b.x * a.y - b.y * a.x);
    float sum = areas.x + areas.y + areas.z, scale = withAsZ(ray.axis, ray.inverse).z, distance = dot(areas, vec3(a.z, b.z, c.z)) / sum * scale;
    bool meets = !(largest(areas) > 0.0 && largest(-areas) > 0.0) && sum != 0.0 && distance > 0.0 && distance < hit.distance;
    bool mirrored = ray.axis != 2 != scale < 0.0;
    if (meets) hit = Hit(hit.instance, t.submesh, t.firstIndex, distance, areas.yz / sum, sum > 0.0 != mirrored);
    return meets;
}

const uint MISSED = 0x7fffffffu;

// Returns a key for each child that the ray enters: its distance, with its slot in the low bits.
uvec4 enteredChildren(LocalRay ray, NodeList nodes, int node, float reach) {
    vec4 enters = vec4(0.0), leaves = vec4(reach);
    for (int axis = 0; axis < 3; axis++) {
        int near = int(ray.inverse[axis] < 0.0);
        enters = max(enters, (nodes.at[node].sides[2 * axis + near] - ray.origin[axis]) * ray.inverse[axis]);
        leaves = min(leaves, (nodes.at[node].sides[2 * axis + 1 - near] - ray.origin[axis]) * ray.inverse[axis]);
    }
    return mix(uvec4(MISSED), floatBitsToUint(enters) & 0x7ffffffcu | uvec4(0u, 1u, 2u, 3u), lessThanEqual(enters, leaves * 1.000001));
}

int childOf(ivec4 children, uint key) {
    ivec2 pair = (key & 2u) != 0u ? children.zw : children.xy;
    return (key & 1u) != 0u ? pair.y : pair.x;
}

// Deeper than any path through two trees that the surface area heuristic built. A fuller one drops children.
// AMD's compiler would keep up to 256 bytes in registers, and choose among them at every push and pop.
const int STACK = 65, LEAVE_INSTANCE = 0x7fffffff, DONE = 0x7ffffffe;
// A ray whose numbers overflow may enter an absent child, which leads back to the root.
const int MOST_TURNS = 1 << 15;

int stack[STACK]; // All a shader's walks share it, and so its lines of the cache.

// Each turn takes at most one node and one triangle, which keeps a GPU's threads together: an inner loop over either
// is a third slower on the H100. A leaf is held while the walk goes on, so that most turns have one of each.
Hit walkTrees(Ray ray, bool forLight, out vec3 passed) {
    Hit hit = noHit(ray);
    LocalRay local = localRay(ray.origin, ray.direction);
    NodeList nodes = NodeList(rayScene.top);
    TriangleList triangles = TriangleList(rayScene.top);
    int size = 1, held = 0, leaf = -1; // Leaf is the instance that the ray is in.
    int node = any(isnan(ray.origin + ray.direction)) ? DONE : int(rayScene.root); // Such a ray would enter every box.
    stack[0] = DONE, passed = vec3(1.0);
    for (int turn = 0; node != DONE && turn < MOST_TURNS; turn++) {
        if (uint(node) < DONE) {
            ivec4 children = nodes.at[node].children;
            uvec4 keys = enteredChildren(local, nodes, node, hit.distance);
            uint nearest = min(min(keys.x, keys.y), min(keys.z, keys.w)); // To sort the others would cost more than it saves.
            for (int i = 3; i >= 0; i--) {
                if (keys[i] != MISSED && keys[i] != nearest && size < STACK - 1) stack[size++] = children[i];
            }
            node = nearest != MISSED ? childOf(children, nearest) : stack[--size];
        }
        if (held == 0 && node < 0 && leaf >= 0) held = node, node = stack[--size];
        if (held != 0) {
            int left = ~held & 3; // The last goes first.
            Hit met = hit;
            RayTriangle t = triangles.at[(~held >> LEAF_COUNT_BITS) + left];
            held = left > 0 ? held + 1 : 0;
            if (meetsTriangle(local, t, met)) {
                vec3 through = passesTriangle(ray, t.flags, leaf, forLight, met);
                if (forLight && through != vec3(1.0)) passed *= through, lastCrossing = met.distance;
                if (through == vec3(0.0)) hit = met, node = forLight ? DONE : node;
            }
        }
        if (node == LEAVE_INSTANCE && held == 0) {
            leaf = -1, node = stack[--size];
            if (node != DONE) nodes = NodeList(rayScene.top), local = localRay(ray.origin, ray.direction);
        }
        if (node < 0 && leaf < 0) {
            leaf = ~node >> LEAF_COUNT_BITS;
            mat3x4 fromWorld = rayInstances[leaf].fromWorld;
            nodes = NodeList(rayInstances[leaf].nodes), triangles = TriangleList(rayInstances[leaf].triangles);
            local = localRay(vec4(ray.origin, 1.0) * fromWorld, vec4(ray.direction, 0.0) * fromWorld), stack[size++] = LEAVE_INSTANCE;
            uint flags = rayInstances[leaf].flags;
            bool absent = (flags & (RAY_SINGULAR | ((ray.flags & RAY_MEETS_DOME) == 0u ? RAY_SKY_DOME : 0u))) != 0u;
            node = absent || (flags & RAY_GROUPED) != 0u && !isStillGrouped(rayInstances[leaf].instance) ? stack[--size] : 0;
        }
    }
    return hit;
}
