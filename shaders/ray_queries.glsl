// How rays.glsl finds triangles on a device that has ray queries. Others get the shader with those cut out.
//
// A query first takes the triangles of geometry 0 to be opaque, so that the hardware finds the nearest without
// the shader. That is then tested as any other. If the ray goes on through it, as through the back of a face or a
// mesh on another layer, the query runs again with nothing opaque.
//
// Nothing here depends on the order in which a driver offers triangles, unless two are equally far.

layout(constant_id = 102) const bool RAY_QUERIES = false;

LIST(TopLevelList, TopLevel, 16);

rayQueryEXT rayQuery;

struct Search {
    uint attempt; // Two for each top level.
    bool running;
    vec3 stops, stopsBefore; // The logarithm of what has passed, and that before this attempt.
    float farthest;          // Of the surfaces that dimmed it.
};

// Vulkan forbids a ray whose numbers are not finite.
Search beginSearch(Ray ray) {
    vec3 sum = abs(ray.origin) + abs(ray.direction);
    bool valid = !any(isnan(sum)) && !any(isinf(sum)) && !isnan(ray.reach) && ray.reach > 0.0;
    return Search(valid ? 0u : 2u * rayScene.root, false, vec3(0.0), vec3(0.0), 0.0);
}

// Whether it is the committed one has to be a constant.
#define READ_HIT(committed) ( \
    leaf = rayQueryGetIntersectionInstanceCustomIndexEXT(rayQuery, committed), \
    geometry = rayQueryGetIntersectionGeometryIndexEXT(rayQuery, committed), \
    triangle = rayQueryGetIntersectionPrimitiveIndexEXT(rayQuery, committed), \
    met.weights = rayQueryGetIntersectionBarycentricsEXT(rayQuery, committed), \
    met.front = rayQueryGetIntersectionFrontFaceEXT(rayQuery, committed), \
    distance = rayQueryGetIntersectionTEXT(rayQuery, committed))

// Finds another triangle that is nearer than a hit, and puts it in that one's place.
bool findTriangle(inout Search s, Ray ray, inout Hit met, out int leaf, out RayTriangle t) {
    int geometry, triangle;
    float distance = met.distance;
    while (distance >= met.distance && s.attempt < 2u * rayScene.root) {
        bool again = (s.attempt & 1u) != 0u;
        if (!s.running) {
            TopLevel top = TopLevelList(rayScene.top).at[s.attempt / 2u];
            uint flags = (again ? gl_RayFlagsNoOpaqueEXT : 0u) | ((ray.flags & RAY_ENDS_ANYWHERE) != 0u ? gl_RayFlagsTerminateOnFirstHitEXT : 0u);
            uint mask = MASK_OF_MESH | ((ray.flags & RAY_MEETS_DOME) != 0u ? MASK_OF_DOME : 0);
            rayQueryInitializeEXT(rayQuery, accelerationStructureEXT(top.structure), flags, mask, ray.origin + top.offset.xyz, 0.0, ray.direction, met.distance);
            s.stopsBefore = s.stops;
        }
        s.running = rayQueryProceedEXT(rayQuery);
        if (s.running) READ_HIT(false);
        else if (!again && rayQueryGetIntersectionTypeEXT(rayQuery, true) != gl_RayQueryCommittedIntersectionNoneEXT) READ_HIT(true);
        if (!s.running) s.attempt = (s.attempt | 1u) + 1u;
    }
    if (distance >= met.distance) return false;
    t = TriangleList(rayInstances[leaf].triangles).at[uint(triangle) + uint(geometry) * rayInstances[leaf].opaque];
    met.submesh = t.submesh, met.firstIndex = t.firstIndex, met.distance = distance;
    return true;
}

// Takes the share of light that goes through the triangle that was found.
void answerSearch(inout Search s, vec3 through, float distance) {
    if (through == vec3(0.0)) {
        if (s.running) rayQueryConfirmIntersectionEXT(rayQuery);
    } else if (!s.running) {
        s.attempt--, s.stops = s.stopsBefore;
    } else if (through != vec3(1.0)) {
        s.stops += round(log2(max(through, 1e-30)) * 65536.0) / 65536.0; // Such sums are exact, so their order does not show.
        s.farthest = max(s.farthest, distance);
    }
}
