package spirv

import (
	"github.com/go-gl/mathgl/mgl32"
)

// Frame is what every pass may know of a view.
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

	Sequence    uint32  // Counts frames for noise. It stays 0 without TAA.
	Features    uint32  // The Feature bits that are on.
	History     uint32  // One of the History constants.
	PreExposure float32 // 0 means the exposure that the last frame measured.

	LightmapPlaces [2]uint32 // The address of a LightmapPlace for each instance that has one.
	FirstLevel     uint32    // The smallest BakedLevel in use, from 1.
	Tick           uint32    // Counts the scene's frames, from 1.

	ToSun              mgl32.Vec3 // Toward the sun that casts shadows.
	ShadowFilter       int32      // The filter's radius in texels.
	Suns, Lights       uint32     // The number of directional lights, which come first, and of all.
	FirstInset, Insets uint32     // The shadow views that are fitted to objects.

	Time       float32 // The scene's clock.
	Anisotropy float32

	PreviousSceneSize [2]int32
	// The distance at which the slices of the indirect light's volume start, and the logarithm of the factor that they span.
	VolumeRange, PreviousVolumeRange mgl32.Vec2

	// The address of the counts that mip_requests.glsl explains, a power of two, and what is added to each level.
	MipRequests [2]uint32
	MipPeriod   uint32
	MipBias     float32

	IgnoredLayers uint32 // It does not see a mesh that is on no others.
	ObjectID      uint32 // That target's texture, with FeatureSelectiveLights.
	FirstSimple   uint32 // The lights from here on are bare points that cast no shadows.
	_             uint32

	// Origin is the point of the world that all other positions are measured from.
	Origin mgl32.Vec3
	// DetailError is the error that may show at a distance of 1, in metres.
	DetailError float32

	Clip   mgl32.Vec4 // What has a negative product with this plane is not drawn.
	Axis   mgl32.Vec2 // Where the camera's axis meets the picture, in NDC.
	Corner [2]int32   // The view's first pixel in the frame's outputs.
}

// MaxViews is the most that one frame may have.
const MaxViews = 8

// OriginBits is the power of two that divides each coordinate of a frame's origin.
const OriginBits = 8

// The kinds of package fluid. A permutation has a bit for each.
const (
	FluidWater        = 0
	FluidLava         = 1
	FluidRock         = 2
	FluidIce          = 3
	FluidSteam        = 4
	FluidKinds        = 5
	FluidPermutations = 32
)

// The features that shaders ask about.
const (
	FeatureLighting      = 1 << 0
	FeatureTileClasses   = 1 << 1
	FeatureSubsurface    = 1 << 2
	FeatureSpecularAA    = 1 << 3
	FeatureRefraction    = 1 << 4
	FeatureContact       = 1 << 5 // Something casts contact shadows.
	FeatureUnlit         = 1 << 6 // Something is unlit. Otherwise the images of its coverage hold anything.
	FeatureCapsules      = 1 << 7 // The same for capsules' shadows, fog and fluids.
	FeatureFog           = 1 << 8
	FeatureFluids        = 1 << 9
	FeatureGI            = 1 << 10
	FeatureFrontLayer    = 1 << 11 // The nearest translucent surfaces have traced reflections.
	FeatureTracedShadows = 1 << 12
	FeatureShadowVolume  = 1 << 13 // Without it, maps have all the shadows on what is not in the G-buffer.
	FeatureFrontShadows  = 1 << 14 // The nearest translucent surfaces have traced shadows.
	FeatureLayers        = 1 << 15 // Something translucent is in view. Otherwise the lists of layers hold anything.
	FeatureSky           = 1 << 16 // Pixels with no surface have the physical sky in them before they are lit.
	FeatureParticles     = 1 << 17 // Some are drawn.
	FeatureSkin          = 1 << 20 // Light diffuses across skin in the G-buffer, which then does not wrap it.

	FeatureSelectiveLights = 1 << 24 // Some light ignores some layers, or some mesh is unshadowed.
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

// Screen tiles, and the classes of lighting shader that they are sorted into.
const (
	TileSize     = 16
	TileRow      = 32 // Lists of tiles are dispatched in rows this long, since a row of work groups is limited.
	TileParts    = 2  // The work groups that light a tile. Smaller ones leave a compiler more choice of registers.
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

// The warnings. Tone curves only approach their ends, so each has a threshold. Colours are 0xBBGGRR.
const (
	ClippedCode = 250 // Of 255, which here is the graded white.
	PeakPercent = 90
	WarnClipped = 0x20c8ff
	WarnPeak    = 0x4030ff
	WarnGamut   = 0xff8020
)
