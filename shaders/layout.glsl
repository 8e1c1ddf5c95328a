// Code generated from internal/spirv; DO NOT EDIT.
#ifndef LAYOUT_GLSL
#define LAYOUT_GLSL

// The limits of a frame.
const int MAX_PROBES = 8;
const int MAX_DECALS = 256;
const int MAX_CAPSULES = 256;

// Probe is a box with its own picture of the surroundings.
struct Probe {
    mat3x4 worldToBox; // The box runs from -0.5 to 0.5.
    vec3 center;
    float scale; // Takes its texels to cd/m².
    vec3 fade; // How fast its weight falls outside the box, along each of its axes.
    uint unused76;
};

// Frame is what every pass may know of the frame.
struct Frame {
    mat4 worldToClip; // With jitter.
    mat4 worldToView;
    mat4 viewToWorld;
    mat4 worldToPreviousClip; // Without jitter.
    mat4 viewToPreviousClip;
    vec2 unproject; // From NDC to view space, at a distance of 1.
    float near, far; // Far is 0 for a perspective camera.
    ivec2 sceneSize; // The pixels in use.
    ivec2 outputSize;
    vec2 jitter; // How far the image is shifted, in scene pixels.
    vec2 textureScale; // Multiplies the derivatives that choose a texture's mip.
    ivec4 uiBounds; // Left, top, right and bottom of what the UI drew.
    vec3 environment; // Multiplies the environment's texels.
    uint sequence; // Counts frames for noise. It stays 0 without TAA.
    vec3 toSun; // Toward the sun that casts shadows.
    uint features; // The Feature bits that are on.
    uint history; // One of the History constants.
    float preExposure; // 0 means the exposure that the last frame measured.
    float exposureGain; // Multiplies a measured exposure. 0 means that none is measured.
    float exposureBlend; // How far exposure moves toward its target in this frame.
    uint suns, lights; // The number of directional lights, which come first, and of all.
    uint firstInset, insets; // The shadow views that are fitted to objects.
    uint decals, capsules, probeCount;
    int shadowFilter; // The filter's radius in texels.
    float aoRadius;
    uint aoSlices, aoSteps, ssrSteps;
    float shutter; // The share of a frame's motion that blurs it.
    float focus; // The distance of the sharpest plane.
    float defocus; // The radius of the blur at infinity, in output pixels.
    float widestBlur; // The longest radius of either blur.
    float bloomStrength, flareStrength, sharpen, dither;
    uint toneMap;
    float paperWhiteNits, peakNits, uiNits;
    float anisotropy;
    uint unused532;
    vec2 environmentTurn; // The cosine and sine of its rotation about +Y.
    Probe probes[8]; // Smallest first.
};

// The features that shaders ask about.
const int FEATURE_LIGHTING = 1 << 0;
const int FEATURE_TILE_CLASSES = 1 << 1;
const int FEATURE_SUBSURFACE = 1 << 2;
const int FEATURE_SPECULAR_AA = 1 << 3;
const int FEATURE_REFRACTION = 1 << 4;
const int FEATURE_CONTACT = 1 << 5; // Something casts contact shadows.

// What the last frame's image is worth.
const int HISTORY_NONE = 0; // It shows something else.
const int HISTORY_MOVED = 1;
const int HISTORY_SETTLING = 2; // Nothing has changed since, but it may hold traces of an earlier change.
const int HISTORY_STILL = 3; // Nothing that it holds has changed.

// Exposure is what a frame leaves for the next.
struct Exposure {
    float applied; // What the frame's colours were multiplied by as they were stored.
    float wanted; // What they should be shown at.
    ivec2 unused8;
};

// Light is a punctual light.
struct Light {
    vec3 position;
    float range;
    vec3 color; // In lux or candela.
    int shadow; // Its first ShadowView.
    vec3 direction;
    uint faces; // The number of its shadow views, which may be 0.
    vec2 cone; // Scale and offset from the cosine off its axis to its strength.
    ivec2 unused56;
    vec4 viewSphere; // The centre, in view space, and radius of all that it reaches.
};

// ShadowView is one map in the shadow atlas.
struct ShadowView {
    mat4 worldToClip;
    vec2 origin; // In texels of the atlas.
    float size;
    float texel; // A texel's width in the world, at a distance of 1.
};

// Instance places a mesh. Its transforms are the rows of a 3×4 matrix.
struct Instance {
    mat3x4 toWorld;
    mat3x4 previousToWorld;
};

// Attributes are all of a vertex but its position.
struct Attributes {
    vec2 uv[2];
    uvec2 color; // Four 16-bit fractions.
    uint normal; // Octahedral, in two signed 16-bit fractions.
    uint tangent; // The same. The lowest bit is set if the bitangent is flipped.
};

// The maps of a material, in the order of their bindings.
const int MAP_BASE_COLOR = 0;
const int MAP_METALLIC_ROUGHNESS = 1;
const int MAP_NORMAL = 2;
const int MAP_OCCLUSION = 3;
const int MAP_EMISSIVE = 4;
const int MAP_SPECULAR = 5;
const int MAP_SPECULAR_COLOR = 6;
const int MAP_COAT = 7;
const int MAP_COAT_ROUGHNESS = 8;
const int MAP_COAT_NORMAL = 9;
const int MAP_TRANSMISSION = 10;
const int MAP_THICKNESS = 11;
const int MAPS = 12;
const int MAP_HAIR_SHIFT = 5; // In place of the specular map, which hair has no use for.

// The flags of a material.
const int MATERIAL_SPECULAR_GLOSSINESS = 1 << 0;
const int MATERIAL_BLENDED = 1 << 1;

// MapTransform takes a vertex's texture coordinates to a map's.
struct MapTransform {
    vec3 u;
    uint set;
    vec3 v;
    uint unused28;
};

// Material holds the factors of a surface.
struct Material {
    vec4 baseColor;
    vec3 emissive;
    float metallic;
    vec3 specularColor; // The reflectance seen head on.
    float specular;
    float roughness, normalScale, occlusionStrength, alphaCutoff;
    float coat, coatRoughness, coatNormalScale, transmission;
    vec3 absorption; // The share of light lost in each metre of the volume.
    float thickness;
    vec3 scatterColor;
    float ior;
    vec4 hairShape; // The widths of the first two lobes, then their offsets.
    vec3 hairStrength;
    uint model;
    uint flags;
    uint present; // A bit for each map that it has.
    uint transformed; // A bit for each map that does not use the first coordinates as they are.
    uint unused156;
    MapTransform transforms[12];
};

// Draw is the push constants of a draw.
struct Draw {
    mat4 worldToClip;
    uint material;
    uint flags;
    uint toPrevious; // How far on in the positions a deformed vertex's last one is.
    uint unused76;
};

// The flags of a draw.
const int DRAW_CONTACT_SHADOW = 1 << 0;
const int DRAW_UNLIT = 1 << 1; // It has no normals.

// DeformJob is one primitive to be morphed and skinned. Its places count vertices, words of the
// deformation data, or vectors of the pose.
struct DeformJob {
    uint firstThread, source, target, toPrevious;
    uint vertices;
    uint influences, sets; // For each vertex and set: four 16-bit joints, and four weights.
    uint offsets, morphs; // For each morph and vertex: a position, a normal and a tangent.
    uint pose, joints; // Three rows for each joint, then a weight for each morph.
};

// Decal is a box that paints the surfaces in it.
struct Decal {
    mat3x4 worldToBox;
    vec4 baseColor;
    ivec4 pixels; // Left, top, right and bottom of all that it can touch.
    float roughness, metallic, normalScale, layer;
};

// Capsule is a segment with a radius.
struct Capsule {
    vec3 a;
    float radius;
    vec3 b;
    float blocksSun; // 1 if it stands in for its object in the sun's shadows, or 0.
};

// UIVertex is a corner of a triangle of the UI.
struct UIVertex {
    float x, y, u, v; // In pixels of the output, and the texture's coordinates.
    uint color;
};

// UIDraw is the push constants of a run of UI triangles.
struct UIDraw {
    ivec4 clip; // Left, top, right and bottom.
    vec2 toTexels; // Not zero if the texture is the font's coverage.
    ivec2 unused24;
};

// Line is a debug line.
struct Line {
    vec3 from;
    uint color;
    vec3 to;
    float width; // In output pixels. It is negative if nothing hides the line.
};

// Screen tiles, and the classes of lighting shader that they are sorted into.
const int TILE_SIZE = 16;
const int TILE_ROW = 1024; // Lists of tiles are dispatched in rows this long, since a row of groups is limited.
const int CLASS_SKY = 0;
const int CLASS_DEFAULT = 1;
const int CLASS_HAIR = 2;
const int CLASS_ANY = 3;
const int CLASSES = 4;

// Tile is what classification finds in a tile.
struct Tile {
    float near, far; // The distances between which its surfaces lie.
    uint slices; // A bit for each 32nd of that range that holds one.
    uint lighting; // Its class.
    uint open; // 1 if it holds some sky.
};

// TileCount is the size of one class's list, and the dispatch that covers it.
struct TileCount {
    uint groupsX, groupsY, groupsZ, tiles;
};

// The encodings of an output.
const int ENCODE_SRGB = 0;
const int ENCODE_PQ = 1;
const int ENCODE_LINEAR = 2;
const int ENCODE_SC_RGB = 3; // Linear BT.709, where 1 is 80 nits.

// The views of the frame.
const int VIEW_FINAL = 0;
const int VIEW_NITS = 1;
const int VIEW_BASE_COLOR = 2;
const int VIEW_NORMAL = 3;
const int VIEW_ROUGHNESS = 4;
const int VIEW_METALLIC = 5;
const int VIEW_SPECULAR = 6;
const int VIEW_SHADING_MODEL = 7;
const int VIEW_VELOCITY = 8;
const int VIEW_DEPTH = 9;
const int VIEW_AO = 10;
const int VIEW_MATERIAL_AO = 11;
const int VIEW_REFLECTIONS = 12;
const int VIEW_TILES = 13;
const int VIEW_LIGHTS = 14;

// GradeTable describes the curve or the cube of a grade. One of size 0 is absent.
struct GradeTable {
    vec3 low; // The input of its first sample.
    int size;
    vec3 high;
    int first; // Where its values start.
};

// The previews, numbered as package settings numbers them.
const int PREVIEW_OFF = 0;
const int PREVIEW_SPLIT = 1;
const int PREVIEW_SWEEP = 2;
const int PREVIEW_FALSE_COLOR = 3;
const int PREVIEW_WARNINGS = 4;
const int PREVIEW_CALIBRATION = 5;

// The warnings. Tone curves only approach their ends, so each has a threshold. Colours are 0xBBGGRR.
const int CLIPPED_CODE = 250; // Of 255, which here is the graded white.
const int PEAK_PERCENT = 90;
const int WARN_CLIPPED = 0x20c8ff;
const int WARN_PEAK = 0x4030ff;
const int WARN_GAMUT = 0xff8020;

// The kinds of mark, their limit, and the size of a letter.
const int MARK_FILL = 0;
const int MARK_TEXT = 1;
const int MARK_RAMP = 2; // Of false colours.
const int MARK_PATCH = 3; // A grey of some nits.
const int MARK_HISTOGRAM = 4;
const int MARK_WAVEFORM = 5;
const int MAX_MARKS = 96;
const int GLYPH_WIDTH = 8;
const int GLYPH_HEIGHT = 16;

// Mark is a rectangle that a preview draws over the picture.
struct Mark {
    ivec4 bounds; // Left, top, right and bottom, in pixels.
    ivec4 text; // 16 bytes of ASCII.
    uint kind;
    uint color; // sRGB with straight alpha.
    float nits;
    uint unused44;
};

// Inspection is the constants of a preview.
struct Inspection {
    uint mode;
    int divider; // The first column of the HDR side.
    float dimming; // What an SDR screen's picture is multiplied by.
    int zoom; // The pixels to a texel of the font.
    uint markCount;
    uint unused20;
    ivec2 unused24;
    Mark marks[96]; // Bottom first.
};

// The size of the scopes. Their levels divide ST 2084's range evenly.
const int SCOPE_COLUMNS = 256;
const int SCOPE_LEVELS = 128;
const int SCOPE_WHOLE = 1 << 30; // The sum of the histogram.

// Column holds the share of a strip of the picture that is at each level.
struct Column {
    float shares[128];
};

// Levels is what the scopes measure.
struct Levels {
    uint histogram[128];
    Column waveform[256];
};

#endif
