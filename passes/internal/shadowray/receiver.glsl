// The surface under a pixel, and its shadow rays.
#define MAPS_BY_FOOTPRINT
#define SHADOW_FILTER 1
#include "material.glsl"
#include "rays.glsl"
#include "depth_plane.glsl"
#include "layers.glsl"
#include "lights.glsl"
#include "samples.glsl"

struct Receiver {
    vec3 p, v;
    vec3 n, other; // Light arrives from in front of either: a leaf has a back, and a coat a base.
    vec3 plane;
    float pixel;   // The width of one there.
    float horizon; // The least cosine from which it takes light.
    float diffuse, specular, alpha;
    uint appearance; // Its flags.
    bool hair, moves;
    bool outside;  // It may be that of a closed thing which light comes through, such as a cup.
    bool wall;     // The same, where GI does not see into that.
} receiver;

uniform sampler2D objectID;
layout(rgba16f) uniform writeonly image2D sampledShadowed;
layout(rgba16f) uniform writeonly image2D sampledWhole;

#include "map_test.glsl"

// Which of the 2×2 pixels take a pixel's sample. Bit i is for the one whose coordinates differ by the bits of i.
const uint ALONE = 1u, ALL_FOUR = 15u;
uint sharers = ALONE;

ivec2 turnOfSharers() { return ivec2(tracing.clock ^ tracing.clock >> 1, tracing.clock) & 1; }

bool isShed(ivec2 pixel) { return whiteNoise(uvec2(pixel / TILE_SIZE), 0u).x < tracing.shed; }

vec4 gatherAround(sampler2D image, ivec2 pixel, int channel) {
    vec2 middle = vec2(pixel | 1) / vec2(textureSize(image, 0));
    return channel == 0 ? textureGather(image, middle, 0) : channel == 2 ? textureGather(image, middle, 2) : textureGather(image, middle, 3);
}

// For the 2×2 pixels that one belongs to.
bool showsOneSurface(ivec2 pixel) {
    vec4 depths = ofFrontLayer() ? gatherAround(frontLayer, pixel, 3) : gatherAround(sceneDepth, pixel, 0);
    float nearest = viewDistance(max(depths.x, largest(depths.yzw))), farthest = viewDistance(-max(-depths.x, largest(-depths.yzw)));
    return inScene(pixel | 1) && (farthest - nearest) * abs(pixelsPerMetre(nearest).y) < 8.0;
}

// Where 2×2 pixels show one surface that is faint and translucent, or whose rays are shed, they take turns to sample for all.
bool takesSample(ivec2 pixel, ivec2 turn) {
    if ((isShed(pixel) || ofFrontLayer() && all(lessThan(gatherAround(frontLayer, pixel, 2), vec4(0.0)))) && showsOneSurface(pixel)) sharers = ALL_FOUR;
    return sharers == ALONE ? inScene(pixel) : (pixel & 1) == turn;
}

void storeSample(ivec2 pixel, ShadowSample s) {
    for (uint left = sharers; left != 0u; left &= left - 1u) {
        int i = findLSB(left);
        imageStore(sampledShadowed, pixel ^ ivec2(i & 1, i >> 1), vec4(forHalf(s.shadowed * RATIO_SCALE), s.noise));
        imageStore(sampledWhole, pixel ^ ivec2(i & 1, i >> 1), vec4(forHalf(s.whole), 0.0));
    }
}

// Two numbers for a pixel. Every 4×4 pixels cover their range evenly, in a pattern that the denoiser's tent
// cancels, and so does each pixel over a run of frames. The first is a Bayer matrix's.
vec2 ditherAt(ivec2 pixel) {
    uint rank = 0u;
    pixel >>= int(sharers != ALONE);
    for (int bit = 0; bit < 4; bit++) rank = rank << 2 | ((pixel.x ^ pixel.y) >> bit & 1) << 1 | pixel.y >> bit & 1;
    vec2 place = vec2(rank, (rank >> 4) * 112u + (rank & 15u) * 5u % 16u) / 256.0;
    return fract(place + vec2(tracing.clock * uvec2(2654435769u, 1779033704u) >> 8) / 16777216.0);
}

// The layer has no colours, so this is a grey plastic.
Surface layerSurface(ivec2 pixel) {
    vec4 layer = fetchScene(frontLayer, pixel);
    Surface s = blankSurface();
    s.model = MODEL_DEFAULT, s.normal = decodeOctahedral(layer.xy), s.roughness = abs(layer.z), s.baseColor = vec3(0.25), s.specular = 0.5;
    return s;
}

bool findReceiver(ivec2 pixel) {
    float depth = receiverDepth(pixel);
    if (depth == 0.0 || !inScene(pixel)) return false;
    Surface s = ofFrontLayer() ? layerSurface(pixel) : fetchWholeSurface(pixel, HAS_CUSTOM);
    vec3 view = viewPosition(pixel, depth);
    receiver.p = worldPoint(view), receiver.v = worldVector(viewToEye(view)), receiver.pixel = 1.0 / abs(pixelsPerMetre(-view.z).y);
    receiver.moves = (s.mask & HAS_VELOCITY) != 0u, receiver.hair = s.model == MODEL_HAIR, receiver.n = receiver.hair ? receiver.v : s.normal;
    receiver.other = isBacklit(s) ? -s.normal : s.model == MODEL_CLEAR_COAT ? normalUnderCoat(s) : receiver.n;
    receiver.outside = LOBES && s.lobes.front && s.lobes.transmission.a > 0.0;
    receiver.wall = receiver.outside && (!enabled(FEATURE_GI) || (s.mask & BAKED) != 0u);
    receiver.plane = receiver.hair || ofFrontLayer() ? receiver.n : planeAt(sceneDepth, pixel, depth, s.normal);
    receiver.horizon = receiver.hair ? -2.0 : scatteringOf(s) == MODEL_SUBSURFACE ? -0.4 : 0.0;
    receiver.diffuse = luminance(s.baseColor) * (1.0 - s.metallic) + 0.01, receiver.alpha = max(square(s.roughness), 0.03);
    receiver.specular = mix(0.16 * square(s.specular), luminance(s.baseColor), s.metallic);
    if (hasLobes(s)) receiver.diffuse += luminance(0.25 * s.lobes.sheen.rgb + s.lobes.transmission.rgb * s.lobes.transmission.a), receiver.alpha = max(square(topRoughness(s)), receiver.alpha);
    receiver.appearance = !enabled(FEATURE_SELECTIVE_LIGHTS) ? DEFAULT_APPEARANCE : ofFrontLayer() ? layersIn(fetchScene(frontLayer, pixel)) : uint(fetchScene(objectID, pixel).g);
    return s.model != MODEL_UNLIT && (receiver.appearance & APPEARANCE_UNSHADOWED) == 0u;
}

// What is left of the cosine toward a light that spans some angle.
float cosineToward(vec3 l, float angle) { return max(max(dot(receiver.n, l), dot(receiver.other, l)) + angle - receiver.horizon, 0.0); }

// Roughly what it reflects of a light, which is all that weighing one against another needs.
float responseTo(vec3 l, float angle) {
    float a2 = square(min(receiver.alpha + 0.5 * angle, 1.0)), NoH = dot(receiver.n, direction(l + receiver.v));
    return cosineToward(l, angle) * (receiver.diffuse + 0.25 * receiver.specular * a2 / square(NoH * NoH * (a2 - 1.0) + 1.0));
}

// Whether a triangle is only more of the receiver's own smooth surface. A coarse mesh would otherwise
// shadow itself along its terminator, and a fine one the coarser level that was drawn.
bool isReceiver(Ray ray, Hit hit) {
    vec3 offset = ray.origin + ray.direction * hit.distance - receiver.p;
    if (receiver.hair || abs(dot(receiver.plane, ray.direction)) > 0.6 && hit.distance > 4.0 * receiver.pixel * tracing.lift) return false;
    if (dot(offset, receiver.plane) > 3.0 * receiver.pixel * tracing.lift) return false;
    uvec3 vertices = verticesAt(hit);
    mat3x4 toWorld = instances.at[hit.instance].toWorld;
    Vertex a = fetchVertex(toWorld, hit.submesh, vertices.x), b = fetchVertex(toWorld, hit.submesh, vertices.y), c = fetchVertex(toWorld, hit.submesh, vertices.z);
    vec3 n = direction(mat3(a.normal, b.normal, c.normal) * vec3(1.0 - hit.weights.x - hit.weights.y, hit.weights));
    float alike = dot(n, receiver.plane), size = distance(a.position, b.position) + distance(b.position, c.position) + distance(c.position, a.position);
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

// The share of a light that arrives from a point of it. The angle is the light's radius, as the receiver sees it.
// Map is the one that shows the light from here, or NO_MAP.
vec3 traceShadow(vec3 l, float reach, uint flags, float angle, int map, inout float noise) {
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
    vec3 tint = vec3(1.0);
    for (int start = 0; start < MOST_STARTS && !mapAlone; start++) {
        Ray ray = Ray(origin + gone * l, l, reach - gone, flags, 0u);
        hit = walk(ray, true, passed);
        if (hit.instance == NO_HIT) break;
        vec3 through = inWall ? throughFarFace(hit) : vec3(0.0);
        if (through != vec3(0.0)) tint = through, inWall = false;
        else if (LOBES && behind && receiver.outside || !isReceiver(ray, hit)) break; // Its own far face casts a true shadow.
        gone += hit.distance + lift;
    }
    if (passed != vec3(1.0)) {
        lastCrossing += gone;
        float penumbra = 2.0 * angle * lastCrossing / max(1.0 - lastCrossing / reach, 1e-3) / receiver.pixel;
        noise = max(noise, min(square(penumbra) - 0.25, MOST_NOISE)); // TAA smooths half a pixel.
    }
    passed *= tint;
    // Only a map has the holes that a custom material cuts, and the meshes that have no tree yet.
    bool byMap = hit.instance == NO_HIT ? mapAlone || (tracing.flags & TREES_INCOMPLETE) != 0u : hasFlag(materialAt(hit), MATERIAL_CUSTOM_HOLES);
    if (!byMap || map == NO_MAP) return passed;
    return (hit.instance == NO_HIT ? passed : vec3(1.0)) * shadowInMap(map, l);
}
