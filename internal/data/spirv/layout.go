package spirv

import "github.com/go-gl/mathgl/mgl32"

// This file, geometry.go and display.go are the one source of what Go and GLSL share. go generate turns them into
// shaders/layout.glsl, and refuses a struct that the two would lay out differently.

// The limits of a frame.
const (
	MaxLights      = 4096 + 32 // Past it, the least important are dropped.
	MaxProbes      = 8
	MaxFlashlights = 4
	MaxDecals      = 1024
	MaxCapsules    = 256
)

// Probe is a box with its own picture of the surroundings.
type Probe struct {
	WorldToBox [3]mgl32.Vec4 // The box runs from -0.5 to 0.5.
	Center     mgl32.Vec3
	Scale      float32    // Takes its texels to cd/m².
	Fade       mgl32.Vec3 // How fast its weight falls outside the box, along each of its axes.
	_          uint32
}

// Air is the fog that fills the world, as package scene has it.
type Air struct {
	Color                       mgl32.Vec3
	Density                     float32
	Height, Falloff, Anisotropy float32
	Volumes                     uint32 // The number in view.
	State                       uint32
	_, _, _                     uint32
}

// The states of the fog.
const (
	FogAbsent    = 0 // Its images hold anything.
	FogResets    = 1
	FogContinues = 2 // The last frame left a history.
)

// Light is a punctual light.
type Light struct {
	Position     mgl32.Vec3
	Range        float32
	Color        mgl32.Vec3 // In lux or candela.
	Shadow       int32      // Its first ShadowView.
	Direction    mgl32.Vec3
	Faces        uint32     // The number of its shadow views, which may be 0.
	Cone         mgl32.Vec2 // Scale and offset from the cosine off its axis to its strength.
	Channel      uint32     // That of its baked shadows, from 1.
	ChannelRange float32    // Past this, that channel may be another lamp's.
	ViewSphere   mgl32.Vec4 // The centre, in view space, and radius of all that it reaches.
}

// Flashlight is a spot light that bounces, and the view of its reflective shadow map.
type Flashlight struct {
	WorldToClip mgl32.Mat4
	Light       Light
}

// Frame is what every pass may know of the frame.
type Frame struct {
	WorldToClip         mgl32.Mat4 // With jitter.
	WorldToView         mgl32.Mat4
	ViewToWorld         mgl32.Mat4
	WorldToPreviousClip mgl32.Mat4 // Without jitter.
	ViewToPreviousClip  mgl32.Mat4

	Unproject    mgl32.Vec2 // From NDC to view space, at a distance of 1.
	Near, Far    float32    // Far is 0 for a perspective camera.
	SceneSize    [2]int32   // The pixels in use.
	OutputSize   [2]int32
	Jitter       mgl32.Vec2 // How far the image is shifted, in scene pixels.
	TextureScale mgl32.Vec2 // Multiplies the derivatives that choose a texture's mip.
	UIBounds     [4]int32   // Left, top, right and bottom of what the UI drew.
	// The same, in the scene's pixels, of what has jumped since the last frame, and of that and all that came or went.
	Jumped, Discontinuous [4]int32

	Environment mgl32.Vec3 // Multiplies the environment's texels.
	Sequence    uint32     // Counts frames for noise. It stays 0 without TAA.
	ToSun       mgl32.Vec3 // Toward the sun that casts shadows.
	Features    uint32     // The Feature bits that are on.

	History       uint32  // One of the History constants.
	PreExposure   float32 // 0 means the exposure that the last frame measured.
	ExposureGain  float32 // Multiplies a measured exposure. 0 means that none is measured.
	ExposureBlend float32 // How far exposure moves toward its target in this frame.

	Suns, Lights       uint32 // The number of directional lights, which come first, and of all.
	FirstInset, Insets uint32 // The shadow views that are fitted to objects.

	Decals, Capsules, ProbeCount uint32
	ShadowFilter                 int32 // The filter's radius in texels.

	AORadius                    float32
	AOSlices, AOSteps, SSRSteps uint32

	Shutter    float32 // The share of a frame's motion that blurs it.
	Focus      float32 // The distance of the sharpest plane.
	Defocus    float32 // The radius of the blur at infinity, in output pixels.
	WidestBlur float32 // The longest radius of either blur.

	BloomStrength, FlareStrength, Sharpen, Dither float32

	ToneMap                          uint32
	PaperWhiteNits, PeakNits, UINits float32

	Anisotropy      float32
	Tick            uint32           // Counts the world's frames, from 1.
	EnvironmentTurn mgl32.Vec2       // The cosine and sine of its rotation about +Y.
	Probes          [MaxProbes]Probe // Smallest first.

	Time            float32 // The scene's clock.
	UniformBackdrop float32 // The luminance of an environment that is one colour, or else -1.
	_               float32
	Fluids          uint32 // The number in view.

	Fog Air

	BakeScale       mgl32.Vec3 // Multiplies baked light.
	FlashlightCount uint32
	Flashlights     [MaxFlashlights]Flashlight
}

// The features that shaders ask about.
const (
	FeatureLighting    = 1 << 0
	FeatureTileClasses = 1 << 1
	FeatureSubsurface  = 1 << 2
	FeatureSpecularAA  = 1 << 3
	FeatureRefraction  = 1 << 4
	FeatureContact     = 1 << 5 // Something casts contact shadows.
	FeatureUnlit       = 1 << 6 // Something is unlit. Otherwise the images of its coverage hold anything.
)

// What the last frame's image is worth.
const (
	HistoryNone     = 0 // It shows something else.
	HistoryMoved    = 1
	HistorySettling = 2 // Nothing has changed since, but it may hold traces of an earlier change.
	HistoryStill    = 3 // Nothing that it holds has changed.
)

// MaxAutoExposure is the most that automatic exposure multiplies light by.
const MaxAutoExposure = 4096

// Exposure is what a frame leaves for the next.
type Exposure struct {
	Applied float32 // What the frame's colours were multiplied by as they were stored.
	Wanted  float32 // What they should be shown at.
	Black   uint32  // 1 if there was nothing to measure.
	_       uint32
}

// ShadowView is one map in the shadow atlas.
type ShadowView struct {
	WorldToClip mgl32.Mat4
	Window      mgl32.Vec4 // The part that was drawn: left, top, right and bottom.
	Origin      mgl32.Vec2 // In texels of the atlas, like that.
	Size        float32
	Texel       float32 // A texel's width in the world, at a distance of 1.
	Reach       float32 // For a cascade: the distance in front of the camera up to which it serves.
	_           [3]uint32
}

// PlainConstant is the specialisation constant of the shaders that know only PlainMaps.
const PlainConstant = 6

// CascadeBlendPercent is the part of a cascade's reach over which it dissolves into the next.
const CascadeBlendPercent = 10

// The maps of a material, in the order of their bindings.
const (
	MapBaseColor         = 0
	MapMetallicRoughness = 1
	MapNormal            = 2
	MapOcclusion         = 3
	MapEmissive          = 4
	MapSpecular          = 5
	MapSpecularColor     = 6
	MapCoat              = 7
	MapCoatRoughness     = 8
	MapCoatNormal        = 9
	MapTransmission      = 10
	MapThickness         = 11
	Maps                 = 12
	PlainMaps            = 15 // The first four, as bits.
	FirstMap             = 8  // Their first binding.
	MapHairShift         = 5  // In place of the specular map, which hair has no use for.
)

// The flags of a material.
const (
	MaterialSpecularGlossiness = 1 << 0
	MaterialBlended            = 1 << 1
)

// MapTransform takes a vertex's texture coordinates to a map's.
type MapTransform struct {
	U   mgl32.Vec3
	Set uint32
	V   mgl32.Vec3
	_   uint32
}

// Material holds the factors of a surface.
type Material struct {
	BaseColor     mgl32.Vec4
	Emissive      mgl32.Vec3
	Metallic      float32
	SpecularColor mgl32.Vec3 // The reflectance seen head on.
	Specular      float32

	Roughness, NormalScale, OcclusionStrength, AlphaCutoff float32

	Coat, CoatRoughness, CoatNormalScale, Transmission float32

	Absorption   mgl32.Vec3 // The share of light lost in each metre of the volume.
	Thickness    float32
	ScatterColor mgl32.Vec3
	IOR          float32
	HairShape    mgl32.Vec4 // The widths of the first two lobes, then their offsets.
	HairStrength mgl32.Vec3
	Model        uint32

	Flags       uint32
	Present     uint32 // A bit for each map that it has.
	Transformed uint32 // A bit for each map that does not use the first coordinates as they are.
	_           uint32
	Transforms  [Maps]MapTransform
	Parameters  [4]mgl32.Vec4 // For a custom shader.
}

// Decal is a box that paints the surfaces in it.
type Decal struct {
	WorldToBox [3]mgl32.Vec4
	BaseColor  mgl32.Vec4
	Pixels     [4]int32 // Left, top, right and bottom of all that it can touch.

	Roughness, Metallic, NormalScale, Layer float32
}

// Capsule is a segment with a radius.
type Capsule struct {
	A         mgl32.Vec3
	Radius    float32
	B         mgl32.Vec3
	BlocksSun float32 // 1 if it stands in for its object in the sun's shadows, or 0.
}

// UIVertex is a corner of a triangle of the UI.
type UIVertex struct {
	X, Y, U, V float32 // In pixels of the output, and the texture's coordinates.
	Color      uint32
}

// UIDraw is the push constants of a run of UI triangles.
type UIDraw struct {
	Clip     [4]int32   // Left, top, right and bottom.
	ToTexels mgl32.Vec2 // Not zero if the texture is the font's coverage.
	_        [2]int32
}

// Line is a debug line.
type Line struct {
	From  mgl32.Vec3
	Color uint32
	To    mgl32.Vec3
	Width float32 // In output pixels. It is negative if nothing hides the line.
}

// Screen tiles, and the classes of lighting shader that they are sorted into.
const (
	TileSize     = 16
	TileRow      = 1024 // Lists of tiles are dispatched in rows this long, since a row of groups is limited.
	ClassSky     = 0
	ClassDefault = 1
	ClassHair    = 2
	ClassAny     = 3
	Classes      = 4
)

// Tile is what classification finds in a tile.
type Tile struct {
	Near, Far float32 // The distances between which its surfaces lie.
	Slices    uint32  // A bit for each 32nd of that range that holds one.
	Lighting  uint32  // Its class.
	Open      uint32  // 1 if it holds some sky.
}

// TileCount is the size of one class's list, and the dispatch that covers it.
type TileCount struct {
	GroupsX, GroupsY, GroupsZ, Tiles uint32
}

// The encodings of an output.
const (
	EncodeSRGB   = 0
	EncodePQ     = 1
	EncodeLinear = 2
	EncodeScRGB  = 3 // Linear BT.709, where 1 is 80 nits.
)

// The views of the frame.
const (
	ViewFinal        = 0
	ViewNits         = 1
	ViewBaseColor    = 2
	ViewNormal       = 3
	ViewRoughness    = 4
	ViewMetallic     = 5
	ViewSpecular     = 6
	ViewShadingModel = 7
	ViewVelocity     = 8
	ViewDepth        = 9
	ViewAO           = 10
	ViewMaterialAO   = 11
	ViewReflections  = 12
	ViewTiles        = 13
	ViewLights       = 14
	ViewOccluded     = 15
)
