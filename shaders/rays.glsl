// Rays through the scene: closestHit and transmittance. It follows material.glsl.
//
// A ray meets both sides of every triangle, and the tests are watertight. A custom material counts
// as its standard fields. The triangles are found by walking Keel's trees, or by ray queries.
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_ray_query : require
#include "clusters.glsl"
#include "interpolate.glsl"

layout(constant_id = 102) const bool RAY_QUERIES = false;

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

// Those of one corner.
Attributes attributesAt(Hit hit, uint i) { return fetchAttributes(hit.submesh, fetchIndex(hit.submesh, hit.firstIndex + i)); }
float weightAt(Hit hit, uint i) { return i == 0u ? 1.0 - hit.weights.x - hit.weights.y : i == 1u ? hit.weights.x : hit.weights.y; }

// Textures are read at their finest.
Interpolants interpolantsAt(Hit hit) {
    Barycentrics weights = Barycentrics(vec3(1.0 - hit.weights.x - hit.weights.y, hit.weights), vec3(0.0), vec3(0.0), true);
    Interpolants v = interpolate(instances.at[hit.instance].toWorld, hit.submesh, verticesAt(hit), weights, vec2(0.0), true);
    v.front = hit.front, v.instance = hit.instance;
    return v;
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
    vec4 uv = vec4(0.0), color = vec4(1.0);
    if (!hasColorOrSecondUV(hit.submesh)) {
        for (uint i = 0u; i < 3u; i++) uv.xy += attributesAt(hit, i).uv.xy * weightAt(hit, i);
    } else {
        color = vec4(0.0);
        [[dont_unroll]] for (uint i = 0u; i < 3u; i++) uv += attributesAt(hit, i).uv * weightAt(hit, i), color += attributesAt(hit, i).color * weightAt(hit, i);
    }
    Coordinates at = Coordinates(uv, vec4(0.0), vec4(0.0));
    color *= readMap(m, MAP_BASE_COLOR, at), color.a *= materials.at[m].baseColor.a;
    bool blended = hasFlag(m, MATERIAL_BLENDED);
    uint triangle = hit.firstIndex - submeshes.at[hit.submesh].firstIndex + floatBitsToUint(hit.weights.x); // Not where it happens to be stored.
    float cutoff = blended ? float(hashed(ray.seed ^ hashed(triangle + hashed(hit.instance))) >> 8 | 1u) / 16777216.0 : materials.at[m].alphaCutoff;
    float holes = blended && tints ? 1.0 - saturate(color.a) : float(color.a < cutoff);
    if (!tints || holes == 1.0 || materials.at[m].transmission == 0.0) return vec3(holes);
    if (leavesSolid(hit)) return vec3(1.0);
    color.rgb *= materials.at[m].transmission * readMap(m, MAP_TRANSMISSION, at).r;
    color.rgb *= 1.0 - readMap(m, MAP_METALLIC_ROUGHNESS, at).b * materials.at[m].metallic;
    return mix(glassTint(hit, color.rgb * materials.at[m].baseColor.rgb * tintOf(hit.instance)), vec3(1.0), holes);
}

bool enclosesEnd(Ray ray, Hit hit) {
    mat3x4 toWorld = instances.at[hit.instance].toWorld;
    vec3 offset = ray.origin + ray.direction * ray.reach - vec4(submeshes.at[hit.submesh].center, 1.0) * toWorld;
    return all(lessThan(abs(offset), submeshes.at[hit.submesh].extent * mat3(abs(toWorld[0].xyz), abs(toWorld[1].xyz), abs(toWorld[2].xyz))));
}

// How far along the latest ray the last surface was that dimmed it.
float lastCrossing;

// During a walk, a ray's flags have from here on those of an appearance of which an instance needs one. With none, all will do.
const uint NEEDS_SHIFT = 16u;

uint needsOf(Ray ray) {
    uint needs = (ray.flags & RAY_TO_LIGHT) != 0u ? ~ray.flags & ALL_LAYERS << CASTING_SHIFT : ~unseenLayers & ALL_LAYERS;
    return hasAppearances || (needs & DEFAULT_APPEARANCE) == 0u ? needs : 0u;
}

// The share of light that goes on through a triangle which a ray has met. It completes the hit.
vec3 passesTriangle(Ray ray, uint flags, int leaf, bool forLight, inout Hit met) {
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
    bool opaque = (flags & BATCH_CUTOUT) == 0u && (!forLight || (flags & BATCH_CASTS) != 0u);
    return opaque ? vec3(0.0) : passesSurface(ray, met, forLight);
}

Hit noHit(Ray ray) { return Hit(NO_HIT, 0u, 0u, ray.reach, vec2(0.0), true); }

#include "ray_queries.glsl"
#include "ray_trees.glsl"

// The two kinds do not share a query, or RADV would keep the registers of the first until the second.
rayQueryEXT closestQuery, anyQuery;

// The nearest surface along a ray, through the holes of cut-outs.
Hit closestHit(Ray ray) {
    vec3 passed;
    ray.flags |= needsOf(ray) << NEEDS_SHIFT;
    return RAY_QUERIES ? queryStructures(closestQuery, ray, false, passed) : walkTrees(ray, false, passed);
}

// A surface that stops a ray, which need not be the nearest, and the share of light that gets through.
Hit anyHit(Ray ray, out vec3 passed) {
    ray.flags |= needsOf(ray) << NEEDS_SHIFT;
    return RAY_QUERIES ? queryStructures(anyQuery, ray, true, passed) : walkTrees(ray, true, passed);
}

// The share of light that gets from a ray's end to its start. Glass tints it, and does not bend it.
vec3 transmittance(Ray ray) {
    vec3 passed;
    ray.flags |= RAY_ENDS_ANYWHERE;
    anyHit(ray, passed);
    return passed;
}
