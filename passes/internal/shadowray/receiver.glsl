// The surface under a pixel, as shadows need it.
#define MAPS_BY_FOOTPRINT
#define SHADOW_FILTER 1
#include "material.glsl"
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

#ifndef SHADOWED_ACCESS
#define SHADOWED_ACCESS writeonly
#endif

uniform sampler2D objectID;
layout(rgba16f) uniform SHADOWED_ACCESS image2D sampledShadowed;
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

void storeForSharers(ivec2 pixel, vec4 shadowed, vec3 whole, bool withWhole) {
    for (uint left = sharers; left != 0u; left &= left - 1u) {
        int i = findLSB(left);
        imageStore(sampledShadowed, pixel ^ ivec2(i & 1, i >> 1), vec4(forHalf(shadowed.rgb), shadowed.a));
        if (withWhole) imageStore(sampledWhole, pixel ^ ivec2(i & 1, i >> 1), vec4(forHalf(whole), 0.0));
    }
}

void storeSample(ivec2 pixel, ShadowSample s) { storeForSharers(pixel, vec4(s.shadowed * RATIO_SCALE, s.noise), s.whole, true); }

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
