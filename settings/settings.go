// Package settings holds every choice that a user of the renderer can make.
//
// A program starts from a preset and changes fields. Flags, files, menus and the
// documentation go by name instead, through [All], [Settings.Get] and [Settings.Set],
// which all read one table.
package settings

import "github.com/keel/keel/hdr"

//go:generate go test -run TestDocsAreCurrent -update

// Quality is a step on the ladder from cheap to costly.
type Quality int

// The quality levels, from the cheapest.
const (
	Low Quality = iota
	Medium
	High
	Ultra
)

// Geometry is a way to rasterise triangles. All give the same picture.
type Geometry int

// The ways to rasterise.
const (
	// AutoGeometry is whichever of the others is faster on the device.
	AutoGeometry Geometry = iota
	// RasterGeometry uses the GPU's own rasteriser.
	RasterGeometry
	// ComputeGeometry uses compute shaders, and needs 64-bit atomics.
	ComputeGeometry
	// HybridGeometry is compute for the camera, and the GPU's rasteriser for shadow maps.
	HybridGeometry
)

// Preview is a way to inspect the HDR picture, on an SDR or an HDR screen.
type Preview int

// The previews.
const (
	// NoPreview shows the picture itself.
	NoPreview Preview = iota
	// SplitPreview shows LDR left of a divider, and HDR right of it.
	SplitPreview
	// SweepPreview brings the HDR picture down into an SDR screen's range.
	SweepPreview
	// FalseColorPreview shows its luminance in nits, with a legend.
	FalseColorPreview
	// WarningsPreview marks what LDR clips, what reaches the peak, and what is out of gamut.
	WarningsPreview
	// CalibrationPreview shows patches by which to find a display's peak and paper white.
	CalibrationPreview
)

// Settings is a value: copy it, and compare it with ==.
// The zero value is not valid; start from [Campaign], [Multiplayer] or [Neutral].
// [All] gives the range of each field.
type Settings struct {
	// Exposure is in stops: 0 multiplies by 1. AutoExposure overrides it.
	Exposure float32
	// AutoExposure follows the brightness of the scene.
	AutoExposure bool
	// ExposureCompensation is in stops, and is added to automatic exposure only.
	ExposureCompensation float32
	// ToneMap is the curve from scene light to display light.
	ToneMap hdr.ToneMap
	// PaperWhiteNits is how bright SDR white is on an HDR display.
	PaperWhiteNits float32
	// PeakNits is the most that the HDR display can show. It is at least PaperWhiteNits.
	PeakNits float32
	// UINits is how bright the UI's white is on an HDR display.
	UINits float32

	// Preview replaces the picture in every output but the linear one.
	Preview Preview
	// PreviewSplit is where the divider stands, as a share of the width.
	PreviewSplit float32
	// PreviewStops is how far previews bring HDR down for an SDR screen.
	PreviewStops float32
	// Scopes draws a waveform and a histogram of the HDR picture, in nits.
	Scopes bool

	// LightStrength multiplies every directional, point and spot light.
	LightStrength float32
	// EnvironmentStrength multiplies the environment, as a backdrop and as a light.
	EnvironmentStrength float32
	// EnvironmentRotation turns the environment about +Y, in degrees, anticlockwise from above.
	EnvironmentRotation float32

	// Bloom spreads a glow around bright pixels.
	Bloom bool
	// BloomStrength is the share of the light that is spread.
	BloomStrength float32
	// Sharpen restores edge contrast after anti-aliasing. Zero turns it off.
	Sharpen float32
	// Dither hides banding in the encoded output.
	Dither bool
	// TAA is temporal anti-aliasing.
	TAA bool

	// Scale fixes the scene's width, as a share of its full width.
	// Zero leaves it to dynamic resolution.
	Scale float32
	// MinScale is the narrowest that dynamic resolution may go. It does not limit Scale.
	MinScale float32
	// Supersample multiplies the full scene size in each direction.
	Supersample float32
	// Upscale divides it: the full scene size is output × Supersample / Upscale.
	Upscale float32
	// DynamicResolution narrows the scene to hold BudgetMS.
	DynamicResolution bool
	// BudgetMS is the frame time to hold. Zero means that there is none.
	BudgetMS float32
	// AsyncCompute overlaps compute passes with raster ones, where the device has a second queue.
	AsyncCompute bool

	// Geometry is what rasterises triangles.
	Geometry Geometry
	// DepthPrepass has the hardware's rasteriser draw depth first, so that hidden surfaces evaluate no material.
	DepthPrepass bool
	// DetailError is how far a simpler level of a mesh may be off, in pixels. Zero draws only the finest.
	DetailError float32
	// OcclusionCulling leaves out what other things hide.
	OcclusionCulling bool
	// ProbablyVisibleTime is the longest step between frames, in seconds, over which occlusion
	// culling keeps its history.
	ProbablyVisibleTime float32
	// CameraRotationThreshold is the same limit for the camera's turn, in degrees.
	CameraRotationThreshold float32
	// CameraTranslationThreshold is the same limit for its move, in metres.
	CameraTranslationThreshold float32

	// SSAO is screen-space ambient occlusion.
	SSAO bool
	// SSAOQuality sets how many samples it takes.
	SSAOQuality Quality
	// SSAORadius is how far it looks for occluders, in metres.
	SSAORadius float32

	// Shadows turns on shadow maps.
	Shadows bool
	// ShadowSize is the side of one of the sun's cascades, in texels: a power of two.
	ShadowSize int
	// ShadowDistance is how far from the camera the cascades reach, in metres.
	ShadowDistance float32
	// ShadowQuality sets the width of the shadow filter.
	ShadowQuality Quality
	// ShadowCache redraws a map only when something in it changed.
	ShadowCache bool
	// TwoSidedShadows lets the backs of one-sided surfaces stop the sun too.
	TwoSidedShadows bool
	// LocalShadows is the number of maps for local lights. A spot takes 1 and a point 6.
	LocalShadows int

	// InsetShadows is the number of objects that may have a shadow map of their own.
	InsetShadows int
	// ContactShadows traces the sun's shadows on the screen, for objects that ask.
	ContactShadows bool
	// CapsuleShadows lets capsules fitted to skeletons cast soft shadows.
	CapsuleShadows bool

	// Lighting off shows every surface in its flat base colour.
	Lighting bool
	// TileClasses lights each tile with a shader specialised for the materials in it.
	TileClasses bool
	// Subsurface lets light scatter in skin and foliage.
	Subsurface bool
	// SpecularAA roughens a surface by the normal detail that its mips lose.
	SpecularAA bool
	// Decals projects decals onto surfaces.
	Decals bool
	// SSR is screen-space reflections.
	SSR bool
	// SSRQuality sets how many steps a reflected ray takes.
	SSRQuality Quality
	// BakedLighting uses the lightmaps, shadows and probes of a scene that has a bake.
	BakedLighting bool
	// Probes lets local probes stand in for the environment.
	Probes bool
	// Refraction bends and blurs what is seen through glass.
	Refraction bool

	// FlashlightGI adds one bounce of the spot lights that ask for it.
	FlashlightGI bool
	// Fog draws the scene's fog, and the light that it scatters.
	Fog bool
	// Wind moves the materials that sway.
	Wind bool
	// GeometryCaches plays meshes' baked motion. Otherwise each shows its first frame.
	GeometryCaches bool
	// Particles draws the scene's effects, and their lights.
	Particles bool
	// Fluids draws the scene's fluids.
	Fluids bool
	// ParticleDensity is the share of particles that is drawn. It is rounded to eighths.
	ParticleDensity float32
	// WeatherBudgetMS is the GPU time for particles, wind and fog. While BudgetMS is set too,
	// fewer particles are drawn to stay inside it. Zero means that there is none.
	WeatherBudgetMS float32

	// Significance gives the characters that matter less fewer triangles, poses and shadows. A
	// renderer does not read it: it tells a host to use package significance, as the demo does.
	Significance bool

	// MotionBlur is the share of a frame for which the shutter is open. Zero turns it off.
	MotionBlur float32
	// DepthOfField blurs what a camera with an f-stop has out of focus.
	DepthOfField bool
	// LensFlare is the strength of the ghosts of bright lights. Zero turns it off.
	LensFlare float32

	// Anisotropy is the most samples that a texture read takes: a power of two.
	Anisotropy int
	// WorldTextureSize is the largest side of a texture of the world: a power of two.
	WorldTextureSize int
	// CharacterTextureSize is the same limit for characters.
	CharacterTextureSize int
	// EffectTextureSize is the same limit for effects.
	EffectTextureSize int

	// HUD draws frame times, the scale and pass times over the image.
	HUD bool
}
