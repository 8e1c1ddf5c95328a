// What a custom material knows and may change. Its file has this without asking, and defines
// keelSurface, keelVertex or both. Members are only ever added, at the end.
#ifndef KEEL_SURFACE_GLSL
#define KEEL_SURFACE_GLSL

// A point of a triangle. Vectors are in the world's space, and directions have unit length.
struct KeelPoint {
    vec2 uv, uvDx, uvDy;    // The first texture coordinates, and how they change from pixel to pixel.
    vec2 uv1, uv1Dx, uv1Dy; // The second.
    vec3 position;
    vec3 normal;            // Without the normal map, and on the side that is seen.
    vec3 tangent;           // These two take a normal map's X and Y to the world.
    vec3 bitangent;
    vec3 toEye;             // In a shadow map, the same as normal.
    vec4 color;             // The vertices'.
    float time;             // The scene's clock, in seconds.
    vec4 parameters[4];     // The material's ShaderParameters.
    vec4 nodeParameters;    // The Parameters of the node's Appearance.
    float footprint;        // The metres across a pixel that faces the eye here, or for a vertex to the next one. In a shadow map, 0.
    float behind;           // The metres along the view to the opaque surface behind a translucent one. Otherwise it is very large.
};

// Colours are linear. All but normal and emission are clamped to 0..1 afterwards.
struct KeelSurface {
    vec3 baseColor;
    float alpha;    // It counts only as the material's AlphaMode says.
    vec3 normal;    // In the world's space, of any length.
    float roughness;
    float metallic;
    float specular; // A dielectric reflects 0.16 specular² head on, so 0.5 is the usual 4%.
    float ao;
    vec3 emission;  // In cd/m².
};

// The surface comes in as the standard material has it.
void keelSurface(KeelPoint p, inout KeelSurface s);

// How a vertex moves, in the world's space. Both come in as zero.
struct KeelVertex {
    vec3 offset; // In metres. It is shortened to the material's ShaderReach.
    vec3 normal; // Of any length. Zero has Keel work it out from the offsets around the vertex.
};

// The point is a vertex, after skinning, morphing and the wind. Its toEye is its normal, and its
// uvDx and uvDy reach to the next vertex along its tangent and its bitangent.
void keelVertex(KeelPoint p, inout KeelVertex v);

const int KEEL_BASE_COLOR_MAP = 0, KEEL_METALLIC_ROUGHNESS_MAP = 1, KEEL_NORMAL_MAP = 2, KEEL_OCCLUSION_MAP = 3, KEEL_EMISSIVE_MAP = 4;
const int KEEL_CLEAR_COAT_MAP = 5, KEEL_CLEAR_COAT_ROUGHNESS_MAP = 6, KEEL_THICKNESS_MAP = 7;

// Reads one of the material's maps, through its transform and its sampler, and without its factor.
// An absent map is white. The first form uses the coordinates that the map itself asks for.
vec4 keelReadMap(int map, KeelPoint p);
vec4 keelReadMap(int map, vec2 uv, vec2 dx, vec2 dy);

#endif
