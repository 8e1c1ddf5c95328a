// The shadow ray of a receiver. It follows receiver.glsl.
#include "rays.glsl"

// Whether a triangle is only more of the receiver's own smooth surface. A coarse mesh would otherwise
// shadow itself along its terminator, and a fine one the coarser level that was drawn.
bool isReceiver(Ray ray, Hit hit) {
    vec3 offset = ray.origin + ray.direction * hit.distance - receiver.p;
    if (receiver.hair || abs(dot(receiver.plane, ray.direction)) > 0.6 && hit.distance > 4.0 * receiver.pixel * tracing.lift) return false;
    if (dot(offset, receiver.plane) > 3.0 * receiver.pixel * tracing.lift) return false;
    vec3 n = vec3(0.0);
    for (uint i = 0u; i < 3u; i++) n += unpackDirection(attributesAt(hit, i).normal) * weightAt(hit, i);
    uvec3 vertices = verticesAt(hit);
    vec3 a = fetchPosition(hit.submesh, vertices.x).xyz, ab = fetchPosition(hit.submesh, vertices.y).xyz - a, ac = fetchPosition(hit.submesh, vertices.z).xyz - a;
    mat3 toWorld = transpose(mat3(instances.at[hit.instance].toWorld));
    float size = length(toWorld * ab) + length(toWorld * ac) + length(toWorld * (ac - ab));
    n = direction(normalMatrix(toWorld) * n);
    float alike = dot(n, receiver.plane);
    return abs(alike) > 0.6 && dot(n, ray.direction) * sign(alike) > receiver.horizon && (receiver.horizon < 0.0 || hit.distance < size + 8.0 * receiver.pixel);
}

// The share of the light on a wall's far face that it passes on to the near one. The wall's volume is in the receiver's colour.
vec3 throughFarFace(Hit hit) {
    uint m = materialAt(hit);
    if (hit.front || materials.at[m].diffuseTransmission.a == 0.0) return vec3(0.0);
    vec4 transmission = evaluateDiffuseTransmission(m, interpolantsAt(hit).at);
    return transmission.rgb * transmission.a;
}

bool isFromBehind(vec3 l) { return dot(receiver.other, receiver.n) < -0.99 && dot(receiver.n, l) < 0.0; }

bool isLeftToMap(int map) {
    return (tracing.flags & MAPS_ALONE) != 0u && map != NO_MAP && !lacksCasters(max(map, 0), texelOf(shadowViews[max(map, 0)], receiver.p).xy);
}

float shadowInMap(int map, vec3 l) {
    return filterShadow(shadowViews[map], shadowCoordinates(shadowViews[map], receiver.p, isFromBehind(l) ? -receiver.n : receiver.n, l));
}

// A ray that meets its receiver starts again from there.
const int MOST_STARTS = 3;

// What arrives of some light, from a point of its source. The angle is the light's radius, as the receiver sees it.
// Map is the one that shows the light from here, or NO_MAP.
vec3 traceShadow(vec3 light, vec3 l, float reach, uint flags, float angle, int map, inout float noise) {
    bool behind = isFromBehind(l);
    float lift = receiver.pixel * tracing.lift + 1e-6 * largest(abs(receiver.p));
    vec3 origin = receiver.p + lift * (receiver.hair ? 4.0 * l : behind ? -2.0 * receiver.plane : 0.5 * (receiver.plane + receiver.v)), passed = vec3(1.0);
    if (reach < 1e30) {
        l = receiver.p + l * reach - origin, reach = length(l), l /= max(reach, 1e-30);
        reach = 0.9999 * reach - 1e-6 * largest(abs(origin));
    }
    bool mapAlone = isLeftToMap(map);
    Hit hit = Hit(NO_HIT, 0u, 0u, 0.0, vec2(0.0), true);
    float gone = map == NO_MAP && reach >= 1e30 ? tracing.swayed : 0.0; // Or a distant leaf would lie in the shade of its own crown at rest.
    bool inWall = LOBES && behind && receiver.wall;
    Ray ray = Ray(origin + gone * l, l, reach - gone, flags, 0u);
    for (int start = 0; start < MOST_STARTS && !mapAlone; start++) {
        hit = anyHit(ray, passed);
        if (hit.instance == NO_HIT) break;
        vec3 through = inWall ? throughFarFace(hit) : vec3(0.0);
        if (through != vec3(0.0)) light *= through, inWall = false;
        else if (LOBES && behind && receiver.outside || !isReceiver(ray, hit)) break; // Its own far face casts a true shadow.
        gone += hit.distance + lift, ray.origin += (hit.distance + lift) * l, ray.reach -= hit.distance + lift;
    }
    if (passed != vec3(1.0)) {
        lastCrossing += gone;
        float penumbra = 2.0 * angle * lastCrossing / max(1.0 - lastCrossing / (ray.reach + gone), 1e-3) / receiver.pixel;
        noise = max(noise, noiseIn(penumbra));
    }
    // Only a map has the holes that a custom material cuts, and the meshes that have no tree yet.
    bool byMap = hit.instance == NO_HIT ? mapAlone || (tracing.flags & TREES_INCOMPLETE) != 0u : hasFlag(materialAt(hit), MATERIAL_CUSTOM_HOLES);
    if (!byMap || map == NO_MAP) return light * passed;
    return light * (hit.instance == NO_HIT ? passed : vec3(1.0)) * shadowInMap(map, l);
}
