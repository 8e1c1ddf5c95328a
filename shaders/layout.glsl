// Code generated from internal/data/spirv; DO NOT EDIT.
#ifndef LAYOUT_GLSL
#define LAYOUT_GLSL

// The limits of a frame.
const int MAX_LIGHTS = 4096 + 32; // Past it, the least important are dropped.
const int MAX_PROBES = 8;
const int MAX_FLASHLIGHTS = 4;
const int MAX_DECALS = 1024;
const int MAX_CAPSULES = 256;

// Probe is a box with its own picture of the surroundings.
struct Probe {
    mat3x4 worldToBox; // The box runs from -0.5 to 0.5.
    vec3 center;
    float scale; // Takes its texels to cd/m².
    vec3 fade; // How fast its weight falls outside the box, along each of its axes.
    uint unused76;
};

// Air is the fog that fills the world, as package scene has it.
struct Air {
    vec3 color;
    float density;
    float height, falloff, anisotropy;
    uint volumes; // The number in view.
    uint state;
    uint unused36, unused40, unused44;
};

// The states of the fog.
const int FOG_ABSENT = 0; // Its images hold anything.
const int FOG_RESETS = 1;
const int FOG_CONTINUES = 2; // The last frame left a history.

// Light is a punctual light.
struct Light {
    vec3 position;
    float range;
    vec3 color; // In lux or candela.
    int shadow; // Its first ShadowView.
    vec3 direction;
    uint faces; // The number of its shadow views, which may be 0.
    vec2 cone; // Scale and offset from the cosine off its axis to its strength.
    uint channel; // That of its baked shadows, from 1.
    float channelRange; // Past this, that channel may be another lamp's.
    vec4 viewSphere; // The centre, in view space, and radius of all that it reaches.
};

// Flashlight is a spot light that bounces, and the view of its reflective shadow map.
struct Flashlight {
    mat4 worldToClip;
    Light light;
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
    ivec4 jumped, discontinuous;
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
    uint tick; // Counts the world's frames, from 1.
    vec2 environmentTurn; // The cosine and sine of its rotation about +Y.
    Probe probes[8]; // Smallest first.
    float time; // The scene's clock.
    float uniformBackdrop; // The luminance of an environment that is one colour, or else -1.
    float unused1224;
    uint fluids; // The number in view.
    Air fog;
    vec3 bakeScale; // Multiplies baked light.
    uint flashlightCount;
    Flashlight flashlights[4];
};

// The features that shaders ask about.
const int FEATURE_LIGHTING = 1 << 0;
const int FEATURE_TILE_CLASSES = 1 << 1;
const int FEATURE_SUBSURFACE = 1 << 2;
const int FEATURE_SPECULAR_AA = 1 << 3;
const int FEATURE_REFRACTION = 1 << 4;
const int FEATURE_CONTACT = 1 << 5; // Something casts contact shadows.
const int FEATURE_UNLIT = 1 << 6; // Something is unlit. Otherwise the images of its coverage hold anything.

// What the last frame's image is worth.
const int HISTORY_NONE = 0; // It shows something else.
const int HISTORY_MOVED = 1;
const int HISTORY_SETTLING = 2; // Nothing has changed since, but it may hold traces of an earlier change.
const int HISTORY_STILL = 3; // Nothing that it holds has changed.

// MaxAutoExposure is the most that automatic exposure multiplies light by.
const int MAX_AUTO_EXPOSURE = 4096;

// Exposure is what a frame leaves for the next.
struct Exposure {
    float applied; // What the frame's colours were multiplied by as they were stored.
    float wanted; // What they should be shown at.
    uint black; // 1 if there was nothing to measure.
    uint unused12;
};

// ShadowView is one map in the shadow atlas.
struct ShadowView {
    mat4 worldToClip;
    vec4 window; // The part that was drawn: left, top, right and bottom.
    vec2 origin; // In texels of the atlas, like that.
    float size;
    float texel; // A texel's width in the world, at a distance of 1.
    float reach; // For a cascade: the distance in front of the camera up to which it serves.
    uint unused100[3];
};

// PlainConstant is the specialisation constant of the shaders that know only PlainMaps.
const int PLAIN_CONSTANT = 6;

// CascadeBlendPercent is the part of a cascade's reach over which it dissolves into the next.
const int CASCADE_BLEND_PERCENT = 10;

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
const int PLAIN_MAPS = 15; // The first four, as bits.
const int FIRST_MAP = 8; // Their first binding.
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
    vec4 parameters[4]; // For a custom shader.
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
const int VIEW_OCCLUDED = 15;

// Instance places a mesh. Its transforms are the rows of a 3×4 matrix.
struct Instance {
    mat3x4 toWorld;
    mat3x4 previousToWorld; // It counts only in the frame whose tick is Moved.
    uint moved;
    uint flags;
    uint caster; // The object with shadows of its own that it is a part of, or 0.
    float coarseness;
};

// The flags of an instance.
const int INSTANCE_HIDDEN = 1 << 0;
const int INSTANCE_CONTACT_SHADOW = 1 << 1;
const int INSTANCE_SKY_DOME = 1 << 2; // It casts no shadow.

// Mover is an instance's new transform.
struct Mover {
    mat3x4 toWorld;
    uint instance;
    uint unused52;
    ivec2 unused56;
};

// Attributes are all of a vertex but its position.
struct Attributes {
    vec2 uv[2];
    uvec2 color; // Four 16-bit fractions.
    uint normal; // Octahedral, in two signed 16-bit fractions.
    uint tangent; // The same. The lowest bit is set if the bitangent is flipped.
};

// Cluster is a run of triangles that lie close together.
struct Cluster {
    vec3 center;
    uint firstIndex;
    vec3 extent; // Half of its box.
    uint triangles;
    vec4 cone; // An axis, and the least cosine from it to any of its faces.
};

// How geometry is divided. A triangle's ID is its job, its cluster in that, and its place in that.
const int MAX_LEVELS = 6;
const int TRIANGLE_BITS = 7;
const int CLUSTER_BITS = 3;
const int GROUP_BITS = 22;
const int GROUP_CLUSTERS = 8;
const int BLOCK_GROUPS = 64; // The jobs of one work group, which are all in one bin.

// Level is a level of detail.
struct Level {
    uint firstCluster, clusters;
    float error; // In the units of the vertices.
};

// Submesh is a primitive. One that is deformed belongs to one instance.
struct Submesh {
    vec3 center;
    uint firstVertex;
    vec3 extent;
    uint toPrevious; // How far on in the positions a deformed vertex's last place is.
    uint posed; // The tick of the frame in which those count.
    uint levelCount;
    uint firstIndex, indices; // Of the finest level.
    Level levels[6];
    ivec2 unused120;
};

// ClusterGroup is what one thread culls: a few clusters of one part of one instance, at any level.
struct ClusterGroup {
    uint instance; // 0 marks a gap.
    uint submesh;
    uint firstCluster; // Within the level.
    uint batch;
};

// What is remembered of a job. Its low bits are those of its clusters that were seen.
const int STATE_LEVEL_SHIFT = 8;
const int STATE_OCCLUDED = 1 << 11; // Its whole instance was hidden.

// Batch is the jobs that are drawn with one material and one winding.
struct Batch {
    uint firstGroup, groups;
    uint flags;
    uint bin; // The queue that its clusters join to be rasterised in compute.
    uint binStart; // Where that starts, if there is one view.
};

// The flags of a bin.
const int BATCH_DEFERRED = 1 << 0; // It is drawn into the G-buffer.
const int BATCH_CASTS = 1 << 1;
const int BATCH_DOUBLE_SIDED = 1 << 2;
const int BATCH_MIRRORED = 1 << 3;
const int BATCH_UNLIT = 1 << 4; // Its material is, or it has no normals.

// CullView is where geometry is culled and drawn from: the camera, which comes first, or a shadow map.
struct CullView {
    mat4 worldToClip;
    vec4 sides[4]; // For a shadow map: planes in its clip space, outside which nothing is read.
    vec4 eye; // A point, or with w = 0 the direction toward an orthographic view.
    ivec2 origin, size; // Its pixels.
    float lodScale; // An error of a metre at a distance of 1, as a multiple of what may show.
    float slopeBias;
    uint flags;
    uint casters; // Which objects with shadows of their own it shows.
};

// The flags of a viewpoint.
const int CULL_SUN = 1 << 0; // It has no near plane.
const int CULL_OCCLUDES = 1 << 1;
const int CULL_RESET_HISTORY = 1 << 2; // What was seen in the last frame says nothing of this one.
const int CULL_NOTHING = 1 << 3;
const int CULL_TWO_SIDED = 1 << 4; // It sees both sides of everything.

// Where an object's shadow from the sun is drawn, besides the index of an inset map.
const int IN_CASCADES = 0;
const int IN_NO_MAP = 1;
const int IN_ANY_MAP = 2; // For a viewpoint that shows every object.

// The stages in which geometry is culled and drawn.
const int STAGE_EARLY = 0; // What is likely to hide the rest.
const int STAGE_LATE = 1; // What that left in view.
const int STAGE_SHADOWS = 2;
const int STAGES = 3;

// The levels of the depth pyramid. A texel of level n covers 2ⁿ pixels each way.
const int PYRAMID_BASE = 2;
const int PYRAMID_TILE = 6; // The last that one work group makes alone.
const int PYRAMID_TOP = 9;

// SparseStep is how many pixels apart the samples of the sparse depth are.
const int SPARSE_STEP = 4;

// Batch counts the work of the compute rasteriser.
struct RasterBin {
    uint clusters;
    uint parts, wholes; // The strips that are a part of a triangle, and those that are all of one.
    uint unused12;
};

// Strip is some rows of a triangle that is too large for one thread.
struct Strip {
    ivec2 a, b, c; // In 256ths of a pixel.
    float za, zb, zc;
    uint id, firstIndex;
    uint rows; // Bit fields: its view, its first row, and the logarithms of its rows and of the threads for each.
};

// Rasterizing is the push constants of the compute rasteriser.
struct Rasterizing {
    uint bin, binStart;
    uint firstStrip, strips; // The queue has room for so many strips of each kind.
    uint lanes; // The threads that share a cluster.
    uint material;
};

// BatchTiles is the dispatch over the tiles in which a bin is seen, and their place in the list.
struct BatchTiles {
    uint groupsX, groupsY, groupsZ, tiles, first;
};

// Counters is what a frame tells the CPU. A bit for each instance that was seen follows it.
struct Counters {
    uint occluded, triangles;
    uint picked; // A score, and below it an instance.
    float pickedDistance;
};

// Draw is the push constants of a draw.
struct Draw {
    mat4 worldToClip;
    uint material;
    uint batch;
    uint flags; // Those of the bin.
    uint unused76;
};

// ShadowDraw is the constants of a solid draw into a shadow map. The sides are its viewpoint's, by component.
struct ShadowDraw {
    mat4 worldToClip;
    vec4 sideX, sideY, sideW;
};

// DeformJob is one primitive to be morphed and skinned. Its places count vertices, words of the
// deformation data, or vectors of the pose.
struct DeformJob {
    uint firstThread, source, target, toPrevious;
    uint vertices;
    uint influences, sets; // For each vertex and set: four 16-bit joints, and four weights.
    uint offsets, morphs; // For each morph and vertex: a position, a normal and a tangent.
    uint pose, joints; // Three rows for each joint, then a weight for each morph.
    uint cached;
    float seconds;
};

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

// OverlayPrimitive is a rectangle that a preview draws over the picture.
struct OverlayPrimitive {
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
    OverlayPrimitive marks[96]; // Bottom first.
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

// The shelter's shape, as package windfield has it.
const int SHELTER_SIDE = 256;
const int SHELTER_HEADINGS = 8;

// Wind is package windfield's Field, and the Grid of its shelter.
struct Wind {
    vec3 velocity;
    float gusts;
    vec3 aside;
    float turn;
    vec4 phase, perX, perZ;
    vec2 corner;
    float cellsPerMetre;
    float fade;
    float top;
    uint heading;
    float stillest;
    int unused108;
};

// SwayJob is the vertices of one part of one instance, and how the wind moves them.
struct SwayJob {
    mat3x4 toWorld, fromWorld;
    float bend, height, flutter, root;
    uint firstThread, target;
    float ground; // The height from which it bends.
    int unused124;
};

// How particles are sorted into tiles.
const int PARTICLE_TILE_SIZE = 16;
const int SPRITE_BITS = 20; // A key is a depth, and then this many bits of a sprite's index.
const int BINNING_GROUPS = 512;

// ParticleLook is how a run of sprites is shaded.
struct ParticleLook {
    uint firstSprite;
    float glow, hides, softness;
};

// Splat is a sprite on the screen, and lit.
struct Splat {
    vec2 head, tail; // In the output's pixels.
    vec4 color; // Pre-exposed and premultiplied, at its middle.
    vec2 distances; // Of its head and tail.
    float radius; // 0 if it is not seen.
    float hardness; // One over its softness.
};

// ParticleTile is where a tile's keys are.
struct ParticleTile {
    uint count, first, filled;
};

// The limits of fog.
const int FOG_SLICES = 64;
const int MAX_FOG_VOLUMES = 64;

// FogVolume is a box of fog.
struct FogVolume {
    mat3x4 worldToBox;
    vec3 color;
    float density;
    uint round; // 1 for the ellipsoid in the box.
    uint unused68, unused72, unused76;
};

// How a flashlight's bounce is divided.
const int BOUNCE_SIZE = 64; // The side of its map.
const int BOUNCE_BLOCKS = 64;
const int VIRTUAL_LIGHTS = 68; // For each quadrant of the map: its own, and those of its blocks.
const int BOUNCE_CUTOUT = 1 << 16; // Joins a bin's flags.

// BounceDraw is the push constants with which a bin is drawn into the maps.
struct BounceDraw {
    uint firstGroup, groups, material, flags;
};

// VirtualLight is a disc that gives off what a patch of surface reflects.
struct VirtualLight {
    vec3 position;
    float spread; // The square of its radius.
    vec3 normal; // A mean, which is shorter where the patch is not flat.
    uint unused28;
    vec3 flux; // In lumens.
    uint unused44;
};

// The kinds of package fluid. A mix has a bit for each.
const int FLUID_WATER = 0;
const int FLUID_LAVA = 1;
const int FLUID_ROCK = 2;
const int FLUID_ICE = 3;
const int FLUID_STEAM = 4;
const int FLUID_KINDS = 5;
const int FLUID_PERMUTATIONS = 32;
const int TRAIL_BITS = 5;

// FluidPlane is a fluid in view. Its own space is measured in cells, from the corner of its grid.
struct FluidPlane {
    mat3x4 fromView;
    mat4 toPreviousClip;
    vec3 right; // Its axes in the world.
    float cellsPerMetre;
    vec3 up;
    float seconds; // Since the last frame.
    vec2 corner; // The box reaches from 1, 1 to here.
    uint firstCell, firstParticle;
    uint columns;
    float glow;
    uint unused168, unused172;
};

// FluidCell is fluid.Cell.
struct FluidCell {
    uint first, trails;
};

// FluidParticle is fluid.Particle.
struct FluidParticle {
    vec2 position, velocity;
    float celsius;
    uint kindAndGrain; // A byte each.
};

// Where shaders find baked lighting. The G-buffer pass and translucency have no binding to spare,
// so it borrows two.
const int MAP_LIGHTMAP = 10;
const int BAKED_CONSTANT = 7;
const int INSTANCE_PLACE_SHIFT = 8;

// BakeTable starts the buffer of materials. Rows of four words follow: one for each place in the
// lightmap, and two for each probe, as package lightmap has them.
struct BakeTable {
    vec3 origin;
    float spacing;
    uint x, y, z; // The number of probes each way.
    uint firstProbe; // Its row.
};

#endif
