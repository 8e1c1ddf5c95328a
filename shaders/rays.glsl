// Rays through the scene: closestHit and transmittance. It follows material.glsl.
//
// A ray meets both sides of every triangle, and the tests are watertight. A custom material counts
// as its standard fields. The triangles are found by walking Keel's trees, or by ray queries.
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_ray_query : require
#include "clusters.glsl"
#include "interpolate.glsl"

LIST(NodeList, TreeNode, 16);
LIST(TriangleList, RayTriangle, 16);

layout(binding = 4, std140) uniform RayBlock { RayScene rayBlock; };
RayScene rayScene = rayBlock; // Lavapipe 26 loses a binding that is first read in a loop, and then after it.
bool hasAppearances = appearanceCount > 1u; // The same goes for the scene's block.
layout(binding = 5) readonly buffer RayInstances { RayInstance rayInstances[]; };

uint unseenLayers = frame.ignoredLayers; // A ray for another view sets that one's.

const uint RAY_FROM_CAMERA = RAY_PASSES_BACKS | RAY_MEETS_DOME;
const uint RAY_ENDS_ANYWHERE = 1u << 7; // It does not matter which surface stops it.
const uint NO_HIT = ~0u;

struct Ray {
    vec3 origin, direction;
    float reach; // In lengths of the direction.
    uint flags;
    uint seed;   // Decides which blended surfaces closestHit meets.
};

uint rayToward(Light light) { return RAY_TO_LIGHT | light.ignoredLayers << CASTING_SHIFT; }

struct Hit {
    uint instance; // Or NO_HIT.
    uint submesh, firstIndex;
    float distance;
    vec2 weights;  // Of the second and third corners.
    bool front;
};

// An instance that has changed since its group was built is in the tree a second time.
bool isStillGrouped(uint instance) { return (IndexList(rayScene.grouped).at[instance / 32u] >> instance % 32u & 1u) != 0u; }

uint materialAt(Hit hit) {
    uint override = hasAppearances ? appearanceOf(hit.instance).override : 0u;
    return override != 0u ? (override >> OVERRIDE_SHIFT) - 1u : submeshes.at[hit.submesh].material;
}

uvec3 verticesAt(Hit hit) { return verticesOf(ClusterGroup(hit.instance, hit.submesh, 0u, 0u), hit.firstIndex); }

// Textures are read at their finest.
Interpolants interpolantsAt(Hit hit) {
    Barycentrics weights = Barycentrics(vec3(1.0 - hit.weights.x - hit.weights.y, hit.weights), vec3(0.0), vec3(0.0), true);
    Interpolants v = interpolate(instances.at[hit.instance].toWorld, hit.submesh, verticesAt(hit), weights, vec2(0.0));
    v.front = hit.front, v.instance = hit.instance;
    return v;
}

// A ray in the space of the tree that it is in.
struct LocalRay {
    vec3 origin, inverse;
    mat3 shear; // Takes the ray to the z axis, with its length to 1 (Woop, Benthin and Wald, 2013).
};

LocalRay localRay(vec3 origin, vec3 d) {
    vec3 size = abs(d);
    mat3 axes = size.x >= max(size.y, size.z) ? mat3(0, 1, 0, 0, 0, 1, 1, 0, 0) : size.y >= size.z ? mat3(0, 0, 1, 1, 0, 0, 0, 1, 0) : mat3(1.0);
    vec3 along = d * axes;
    if (along.z < 0.0) axes = mat3(axes[1], axes[0], axes[2]), along.xy = along.yx; // Keeps the winding.
    vec3 z = axes[2] / along.z;
    return LocalRay(origin, 1.0 / mix(d, vec3(1e-20), lessThan(size, vec3(1e-20))), mat3(axes[0] - along.x * z, axes[1] - along.y * z, z));
}

// Each step is spelt out, so that an edge gives opposite results in the two triangles that share it.
bool meetsTriangle(LocalRay ray, RayTriangle t, inout Hit hit) {
    precise vec3 a = (t.a - ray.origin) * ray.shear, b = (t.b - ray.origin) * ray.shear, c = (t.c - ray.origin) * ray.shear;
    precise vec3 areas = vec3(c.x * b.y - c.y * b.x, a.x * c.y - a.y * c.x, b.x * a.y - b.y * a.x);
    float sum = areas.x + areas.y + areas.z, distance = dot(areas, vec3(a.z, b.z, c.z)) / sum;
    if (largest(areas) > 0.0 && largest(-areas) > 0.0 || sum == 0.0 || !(distance > 0.0 && distance < hit.distance)) return false;
    hit.submesh = t.submesh, hit.firstIndex = t.firstIndex, hit.distance = distance, hit.weights = areas.yz / sum, hit.front = sum > 0.0;
    return true;
}

const uint MISSED = 0x7fffffffu;

// Returns a key for each child that the ray enters, nearest first: its distance, with its slot in the low bits.
uvec4 enteredChildren(LocalRay ray, NodeList nodes, int node, float reach) {
    vec4 enters = vec4(0.0), leaves = vec4(reach);
    for (int axis = 0; axis < 3; axis++) {
        int near = int(ray.inverse[axis] < 0.0);
        enters = max(enters, (nodes.at[node].sides[2 * axis + near] - ray.origin[axis]) * ray.inverse[axis]);
        leaves = min(leaves, (nodes.at[node].sides[2 * axis + 1 - near] - ray.origin[axis]) * ray.inverse[axis]);
    }
    uvec4 k = floatBitsToUint(enters) & 0x7ffffffcu | uvec4(0u, 1u, 2u, 3u);
    k = mix(uvec4(MISSED), k, lessThanEqual(enters, leaves * 1.000001));
    k = uvec4(min(k.xy, k.zw), max(k.xy, k.zw));
    k = uvec4(min(k.xz, k.yw), max(k.xz, k.yw)).xzyw;
    return uvec4(k.x, min(k.y, k.z), max(k.y, k.z), k.w);
}

int childOf(ivec4 children, uint key) {
    ivec2 pair = (key & 2u) != 0u ? children.zw : children.xy;
    return (key & 1u) != 0u ? pair.y : pair.x;
}

bool leavesSolid(Hit hit) { return materials.at[materialAt(hit)].thickness > 0.0 && !hit.front; }

// What glass of some colour lets through. A solid is tinted once, on the way in.
vec3 glassTint(Hit hit, vec3 color) {
    uint m = materialAt(hit);
    if (leavesSolid(hit)) return vec3(1.0);
    color *= 1.0 - luminance(materials.at[m].specularColor) * materials.at[m].specular;
    return color * exp(-materials.at[m].absorption * materials.at[m].thickness * largestScale(instances.at[hit.instance].toWorld));
}

// The share of light that goes straight on through a surface that is not opaque. With no tint, that
// is all or nothing, and glass stops it.
vec3 passesSurface(Ray ray, Hit hit, bool tints) {
    uint m = materialAt(hit);
    uvec3 vertices = verticesAt(hit);
    vec3 weights = vec3(1.0 - hit.weights.x - hit.weights.y, hit.weights);
    vec4 uv = vec4(0.0), color = vec4(1.0);
    for (int i = 0; i < 3; i++) uv.xy += fetchAttributes(hit.submesh, vertices[i]).uv.xy * weights[i];
    if (hasColorOrSecondUV(hit.submesh)) {
        Attributes a = fetchAttributes(hit.submesh, vertices.x), b = fetchAttributes(hit.submesh, vertices.y), c = fetchAttributes(hit.submesh, vertices.z);
        uv.zw = mat3x2(a.uv.zw, b.uv.zw, c.uv.zw) * weights, color = mat3x4(a.color, b.color, c.color) * weights;
    }
    Coordinates at = Coordinates(uv, vec4(0.0), vec4(0.0));
    color *= materials.at[m].baseColor * vec4(tintOf(hit.instance), 1.0) * readMap(m, MAP_BASE_COLOR, at);
    bool blended = hasFlag(m, MATERIAL_BLENDED);
    uint triangle = hit.firstIndex - submeshes.at[hit.submesh].firstIndex + floatBitsToUint(hit.weights.x); // Not where it happens to be stored.
    float cutoff = blended ? float(hashed(ray.seed ^ hashed(triangle + hashed(hit.instance))) >> 8 | 1u) / 16777216.0 : materials.at[m].alphaCutoff;
    vec3 holes = vec3(blended && tints ? 1.0 - saturate(color.a) : float(color.a < cutoff));
    if (!tints || holes.r == 1.0 || materials.at[m].transmission == 0.0) return holes;
    float glass = materials.at[m].transmission * readMap(m, MAP_TRANSMISSION, at).r * (1.0 - materials.at[m].metallic * readMap(m, MAP_METALLIC_ROUGHNESS, at).b);
    return mix(glassTint(hit, color.rgb) * (leavesSolid(hit) ? 1.0 : glass), vec3(1.0), holes);
}

bool enclosesEnd(Ray ray, Hit hit) {
    mat3x4 toWorld = instances.at[hit.instance].toWorld;
    vec3 offset = ray.origin + ray.direction * ray.reach - vec4(submeshes.at[hit.submesh].center, 1.0) * toWorld;
    return all(lessThan(abs(offset), submeshes.at[hit.submesh].extent * mat3(abs(toWorld[0].xyz), abs(toWorld[1].xyz), abs(toWorld[2].xyz))));
}

#include "ray_queries.glsl"

// How far along the latest ray the last surface was that dimmed it.
float lastCrossing;

// Deeper than any path through two trees that the surface area heuristic built. A fuller one drops the farthest child.
// AMD's compiler would keep up to 256 bytes in registers, and choose among them at every push and pop.
const int STACK = 65, LEAVE_INSTANCE = 0x7fffffff, DONE = 0x7ffffffe;
// A ray whose numbers overflow may enter an absent child, which leads back to the root.
const int MOST_TURNS = 1 << 15;

// During a walk, a ray's flags have from here on those of an appearance of which an instance needs one. With none, all will do.
const uint NEEDS_SHIFT = 16u;

uint needsOf(Ray ray) {
    uint needs = (ray.flags & RAY_TO_LIGHT) != 0u ? ~ray.flags & ALL_LAYERS << CASTING_SHIFT : ~unseenLayers & ALL_LAYERS;
    return hasAppearances || (needs & DEFAULT_APPEARANCE) == 0u ? needs : 0u;
}

// The share of light that goes on through a triangle which a ray has met. It completes the hit.
vec3 passesTriangle(Ray ray, uint flags, int leaf, bool anyHit, inout Hit met) {
    met.instance = rayInstances[leaf].instance | flags >> RAY_INSTANCE_SHIFT;
    bool grouped = flags >> RAY_INSTANCE_SHIFT != 0u || RAY_QUERIES && (rayInstances[leaf].flags & RAY_GROUPED) != 0u;
    if (grouped && !isStillGrouped(met.instance)) return vec3(1.0);
    if (ray.flags >> NEEDS_SHIFT != 0u) {
        uint override = appearanceOf(met.instance).override;
        if ((appearanceOf(met.instance).flags & ray.flags >> NEEDS_SHIFT) == 0u) return vec3(1.0);
        if (override != 0u) flags = flags & BATCH_MIRRORED | override;
    }
    met.front = met.front != ((rayInstances[leaf].flags & RAY_INSIDE_OUT | flags & BATCH_MIRRORED) != 0u);
    if ((ray.flags & (met.front ? RAY_PASSES_FRONTS : RAY_PASSES_BACKS)) != 0u && (flags & BATCH_DOUBLE_SIDED) == 0u) return vec3(1.0);
    if ((ray.flags & RAY_TO_LAMP) != 0u && met.front && (flags & BATCH_DOUBLE_SIDED) == 0u && enclosesEnd(ray, met)) return vec3(1.0);
    bool opaque = (flags & BATCH_CUTOUT) == 0u && (!anyHit || (flags & BATCH_CASTS) != 0u);
    return opaque ? vec3(0.0) : passesSurface(ray, met, anyHit);
}

// Each turn takes at most one node and one triangle, which keeps a GPU's threads together: an inner
// loop over either is a third slower on the H100. Ray queries share the loop, so that a shader has passesTriangle once.
Hit walk(Ray ray, bool anyHit, out vec3 passed) {
    Hit hit = Hit(NO_HIT, 0u, 0u, ray.reach, vec2(0.0), true);
    LocalRay local = localRay(ray.origin, ray.direction);
    NodeList nodes = NodeList(rayScene.top);
    TriangleList triangles = TriangleList(rayScene.top);
    int stack[STACK], size = 1, leaf = -1; // Leaf is the instance that the ray is in.
    int node = any(isnan(ray.origin + ray.direction)) ? DONE : int(rayScene.root); // Such a ray would enter every box.
    stack[0] = DONE, passed = vec3(1.0), ray.flags |= needsOf(ray) << NEEDS_SHIFT;
    Search search = beginSearch(ray);
    for (int turn = 0; node != DONE && turn < MOST_TURNS; turn++) {
        if (!RAY_QUERIES && uint(node) < DONE) {
            ivec4 children = nodes.at[node].children;
            uvec4 keys = enteredChildren(local, nodes, node, hit.distance);
            if (keys.w != MISSED && size < STACK - 1) stack[size++] = childOf(children, keys.w);
            if (keys.z != MISSED && size < STACK - 1) stack[size++] = childOf(children, keys.z);
            if (keys.y != MISSED && size < STACK - 1) stack[size++] = childOf(children, keys.y);
            node = keys.x != MISSED ? childOf(children, keys.x) : stack[--size];
        }
        if (RAY_QUERIES || node < 0 && leaf >= 0) {
            int left = ~node & 3; // The last goes first.
            Hit met = hit;
            RayTriangle t;
            if (!RAY_QUERIES) t = triangles.at[(~node >> LEAF_COUNT_BITS) + left];
            else if (!findTriangle(search, ray, met, leaf, t)) break;
            if (RAY_QUERIES || meetsTriangle(local, t, met)) {
                vec3 through = passesTriangle(ray, t.flags, leaf, anyHit, met);
                if (through == vec3(0.0)) hit = met;
                if (RAY_QUERIES) answerSearch(search, through, met.distance);
                else if (anyHit && through != vec3(1.0)) passed *= through, lastCrossing = met.distance;
            }
            if (RAY_QUERIES && hit.instance != NO_HIT && (ray.flags & RAY_ENDS_ANYWHERE) != 0u) break;
            if (RAY_QUERIES) continue;
            node = anyHit && hit.instance != NO_HIT ? DONE : left > 0 ? node + 1 : stack[--size];
        }
        if (node == LEAVE_INSTANCE) leaf = -1, nodes = NodeList(rayScene.top), local = localRay(ray.origin, ray.direction), node = stack[--size];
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
    if (RAY_QUERIES && anyHit) {
        passed = hit.instance != NO_HIT ? vec3(0.0) : exp2(search.stops);
        lastCrossing = hit.instance != NO_HIT ? hit.distance : search.farthest;
    }
    return hit;
}

// The nearest surface along a ray, through the holes of cut-outs.
Hit closestHit(Ray ray) {
    vec3 passed;
    return walk(ray, false, passed);
}

// The share of light that gets from a ray's end to its start. Glass tints it, and does not bend it.
vec3 transmittance(Ray ray) {
    vec3 passed;
    ray.flags |= RAY_ENDS_ANYWHERE;
    walk(ray, true, passed);
    return passed;
}
