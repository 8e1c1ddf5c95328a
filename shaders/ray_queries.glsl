// How rays.glsl finds triangles on a device that has ray queries. Others get the shader with those cut out.
//
// A query first takes the triangles of geometry 0 to be opaque, so that the hardware finds the nearest without
// the shader. That is then tested as any other. If the ray goes on through it, as through the back of a face or a
// mesh on another layer, the search goes on with nothing opaque.
//
// Nothing here depends on the order in which a driver offers triangles, unless two are equally far.

LIST(TopLevelList, TopLevel, 16);

// Whether it is the committed one has to be a constant.
#define READ_HIT(committed) ( \
    leaf = rayQueryGetIntersectionInstanceCustomIndexEXT(rayQuery, committed), \
    geometry = rayQueryGetIntersectionGeometryIndexEXT(rayQuery, committed), \
    triangle = rayQueryGetIntersectionPrimitiveIndexEXT(rayQuery, committed), \
    met.weights = rayQueryGetIntersectionBarycentricsEXT(rayQuery, committed), \
    met.front = rayQueryGetIntersectionFrontFaceEXT(rayQuery, committed), \
    met.distance = rayQueryGetIntersectionTEXT(rayQuery, committed))

Hit queryStructures(rayQueryEXT rayQuery, Ray ray, bool forLight, out vec3 passed) {
    vec3 sum = abs(ray.origin) + abs(ray.direction);
    bool valid = !any(isnan(sum)) && !any(isinf(sum)) && !isnan(ray.reach) && ray.reach > 0.0; // Vulkan forbids any other ray.
    Hit hit = noHit(ray);
    vec3 stops = vec3(0.0); // The logarithm of what has passed.
    float farthest = 0.0;   // Of the surfaces that dimmed it.
    bool again = false, endsAnywhere = (ray.flags & RAY_ENDS_ANYWHERE) != 0u;
    for (uint level = 0u; valid && level < rayScene.root;) {
        TopLevel top = TopLevelList(rayScene.top).at[level++];
        uint flags = (again ? gl_RayFlagsNoOpaqueEXT : 0u) | (endsAnywhere ? gl_RayFlagsTerminateOnFirstHitEXT : 0u);
        uint mask = MASK_OF_MESH | ((ray.flags & RAY_MEETS_DOME) != 0u ? MASK_OF_DOME : 0);
        rayQueryInitializeEXT(rayQuery, accelerationStructureEXT(top.structure), flags, mask, ray.origin + top.offset.xyz, 0.0, ray.direction, hit.distance);
        for (bool running = true; running && valid;) {
            Hit met = hit;
            int leaf = 0, geometry = 0, triangle = 0;
            if (running = rayQueryProceedEXT(rayQuery)) READ_HIT(false);
            else if (!again && rayQueryGetIntersectionTypeEXT(rayQuery, true) != gl_RayQueryCommittedIntersectionNoneEXT) READ_HIT(true);
            if (!(met.distance < hit.distance)) continue;
            RayTriangle t = TriangleList(rayInstances[leaf].triangles).at[uint(triangle) + uint(geometry) * rayInstances[leaf].opaque];
            met.submesh = t.submesh, met.firstIndex = t.firstIndex;
            vec3 through = passesTriangle(ray, t.flags, leaf, forLight, met);
            if (through == vec3(0.0)) {
                if (running) rayQueryConfirmIntersectionEXT(rayQuery);
                hit = met, valid = !endsAnywhere;
            } else if (!running) {
                again = true, level = stops == vec3(0.0) ? level - 1u : 0u, stops = vec3(0.0);
            } else if (forLight && through != vec3(1.0)) {
                stops += round(log2(max(through, 1e-30)) * 65536.0) / 65536.0; // Such sums are exact, so their order does not show.
                farthest = max(farthest, met.distance);
            }
        }
    }
    passed = forLight && hit.instance != NO_HIT ? vec3(0.0) : exp2(stops);
    if (forLight) lastCrossing = hit.instance != NO_HIT ? hit.distance : farthest;
    return hit;
}
