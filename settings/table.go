package settings

import "slices"

// A row is all that is known of one setting. Values are written as a user would write them.
type row struct {
	name   string
	value  value
	help   string
	preset string    // The campaign default, unless levels gives it.
	levels [4]string // What each quality level sets it to; empty outside that group.
	cost   [2]string // The cheapest and the costliest value; empty if it has no cost.
}

const (
	qualityName    = "quality"
	paperWhiteName = "paper-white-nits"
	peakName       = "peak-nits"
)

var (
	qualityNames = []string{"low", "medium", "high", "ultra"}
	eachQuality  = [4]string(qualityNames)
	textureSizes = [4]string{"1024", "2048", "4096", "16384"}

	offToOn    = [2]string{"off", "on"}
	onToOff    = [2]string{"on", "off"}
	lowToUltra = [2]string{"low", "ultra"}
)

// To add a setting, add its field and a row here, then run go generate.
var table = slices.Concat([]row{{
	name: qualityName, preset: "high", cost: lowToUltra,
	value: qualityGroup{},
	help:  "Sets the group of cost settings at once; reads as custom when they match no level.",
}}, pictureRows, []row{
	{
		name: "bloom", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.Bloom }),
		help:  "A glow around bright pixels.",
	},
	{
		name: "bloom-strength", preset: "0.04",
		value: number{0, 0.5, func(s *Settings) *float32 { return &s.BloomStrength }},
		help:  "The share of the light that bloom spreads.",
	},
	{
		name: "sharpen", preset: "0.25", cost: [2]string{"0", "1"},
		value: number{0, 1, func(s *Settings) *float32 { return &s.Sharpen }},
		help:  "Restores edge contrast after anti-aliasing.",
	},
	{
		name: "dither", preset: "on",
		value: toggle(func(s *Settings) *bool { return &s.Dither }),
		help:  "Hides banding in the encoded output.",
	},
	{
		name: "taa", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.TAA }),
		help:  "Temporal anti-aliasing, which also hides changes of scale.",
	},
	{
		name: "scale", preset: "auto", cost: [2]string{"0.5", "1"},
		value: zeroIsAuto{number{0.1, 1, func(s *Settings) *float32 { return &s.Scale }}},
		help:  "A fixed share of the full scene width; auto leaves it to dynamic resolution.",
	},
	{
		name: "min-scale", preset: "0.5",
		value: number{0.1, 1, func(s *Settings) *float32 { return &s.MinScale }},
		help:  "The narrowest that dynamic resolution may go.",
	},
	{
		name: "supersample", preset: "1", cost: [2]string{"1", "2"},
		value: number{1, 2, func(s *Settings) *float32 { return &s.Supersample }},
		help:  "Multiplies the full scene size in each direction.",
	},
	{
		name: "upscale", preset: "1", cost: [2]string{"2", "1"},
		value: number{1, 4, func(s *Settings) *float32 { return &s.Upscale }},
		help:  "Divides the full scene size in each direction: 2 draws 1080p for a 4K output.",
	},
	{
		name: "dynamic-resolution", preset: "on",
		value: toggle(func(s *Settings) *bool { return &s.DynamicResolution }),
		help:  "Narrows the scene when the GPU would miss the budget.",
	},
	{
		name: "budget-ms", preset: "33.333332",
		value: number{0, 1000000, func(s *Settings) *float32 { return &s.BudgetMS }},
		help:  "The frame time to hold; 0 means none.",
	},
	{
		name: "async-compute", preset: "on", cost: onToOff,
		value: toggle(func(s *Settings) *bool { return &s.AsyncCompute }),
		help:  "Overlaps compute passes with raster ones, where the GPU has a second queue.",
	},
	{
		name: "geometry", preset: "auto",
		value: choice[Geometry]{
			[]string{"auto", "raster", "compute", "hybrid"}, []Geometry{AutoGeometry, RasterGeometry, ComputeGeometry, HybridGeometry},
			func(s *Settings) *Geometry { return &s.Geometry },
		},
		help: "What rasterises triangles: the GPU's own unit, compute shaders, or whichever is measured to be faster. Hybrid leaves only shadow maps to the GPU's unit.",
	},
	{
		name: "detail-error", preset: "1", cost: [2]string{"4", "0"},
		value: number{0, 16, func(s *Settings) *float32 { return &s.DetailError }},
		help:  "How far a simpler level of a mesh may be off, in pixels; 0 draws only the finest.",
	},
	{
		name: "occlusion-culling", preset: "on", cost: onToOff,
		value: toggle(func(s *Settings) *bool { return &s.OcclusionCulling }),
		help:  "Leaves out what other things hide.",
	},
	{
		name: "probably-visible-time", preset: "8",
		value: number{0, 3600, func(s *Settings) *float32 { return &s.ProbablyVisibleTime }},
		help:  "The longest step between frames, in seconds, over which occlusion culling keeps its history.",
	},
	{
		name: "camera-rotation-threshold", preset: "45",
		value: number{0, 180, func(s *Settings) *float32 { return &s.CameraRotationThreshold }},
		help:  "The most that the camera may turn in a frame, in degrees, for that history to be kept.",
	},
	{
		name: "camera-translation-threshold", preset: "10",
		value: number{0, 1000000, func(s *Settings) *float32 { return &s.CameraTranslationThreshold }},
		help:  "The farthest that the camera may move in a frame, in metres, for that history to be kept.",
	},
	{
		name: "depth-prepass", preset: "on", cost: onToOff,
		value: toggle(func(s *Settings) *bool { return &s.DepthPrepass }),
		help:  "With geometry=raster, draws depth first, so that hidden surfaces evaluate no material; it doubles the triangles drawn.",
	},
	{
		name: "ssao", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.SSAO }),
		help:  "Screen-space ambient occlusion.",
	},
	{
		name: "ssao-quality", levels: eachQuality, cost: lowToUltra,
		value: quality(func(s *Settings) *Quality { return &s.SSAOQuality }),
		help:  "How many samples ambient occlusion takes.",
	},
	{
		name: "ssao-radius", preset: "1",
		value: number{0.01, 10, func(s *Settings) *float32 { return &s.SSAORadius }},
		help:  "How far ambient occlusion looks, in metres.",
	},
	{
		name: "shadows", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.Shadows }),
		help:  "Shadow maps, for the sun and for local lights.",
	},
	{
		name: "shadow-size", levels: [4]string{"512", "1024", "2048", "4096"}, cost: [2]string{"512", "4096"},
		value: powerOfTwo{count{128, 4096, func(s *Settings) *int { return &s.ShadowSize }}},
		help:  "The side of one of the sun's cascades, in texels.",
	},
	{
		name: "shadow-distance", levels: [4]string{"60", "120", "200", "400"}, cost: [2]string{"60", "400"},
		value: number{1, 10000, func(s *Settings) *float32 { return &s.ShadowDistance }},
		help:  "How far from the camera the sun's shadows reach, in metres.",
	},
	{
		name: "shadow-quality", levels: eachQuality, cost: lowToUltra,
		value: quality(func(s *Settings) *Quality { return &s.ShadowQuality }),
		help:  "The width of the shadow filter.",
	},
	{
		name: "shadow-cache", preset: "on", cost: onToOff,
		value: toggle(func(s *Settings) *bool { return &s.ShadowCache }),
		help:  "Redraws a shadow map only when something in it changed.",
	},
	{
		name: "two-sided-shadows", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.TwoSidedShadows }),
		help:  "Lets the backs of one-sided surfaces stop the sun too, so that a ceiling with no roof keeps it out.",
	},
	{
		name: "local-shadows", levels: [4]string{"4", "8", "16", "32"}, cost: [2]string{"0", "64"},
		value: count{0, 64, func(s *Settings) *int { return &s.LocalShadows }},
		help:  "Shadow maps for local lights: a spot takes 1 and a point 6.",
	},
	{
		name: "inset-shadows", levels: [4]string{"1", "2", "4", "8"}, cost: [2]string{"0", "8"},
		value: count{0, 8, func(s *Settings) *int { return &s.InsetShadows }},
		help:  "How many objects may have a shadow map of their own, half a cascade's size.",
	},
	{
		name: "contact-shadows", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.ContactShadows }),
		help:  "The sun's finest shadows, traced on the screen for objects that ask.",
	},
	{
		name: "capsule-shadows", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.CapsuleShadows }),
		help:  "Soft shadows from capsules fitted to skeletons.",
	},
	{
		name: "lighting", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.Lighting }),
		help:  "Off shows every surface in its flat base colour.",
	},
	{
		name: "tile-classes", preset: "on", cost: onToOff,
		value: toggle(func(s *Settings) *bool { return &s.TileClasses }),
		help:  "Lights each tile with a shader specialised for the materials in it.",
	},
	{
		name: "subsurface", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.Subsurface }),
		help:  "Light that scatters in skin and foliage.",
	},
	{
		name: "specular-aa", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.SpecularAA }),
		help:  "Roughens a surface by the normal detail that its mips lose, so that it does not sparkle.",
	},
	{
		name: "decals", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.Decals }),
		help:  "Marks projected onto surfaces.",
	},
	{
		name: "ssr", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.SSR }),
		help:  "Screen-space reflections.",
	},
	{
		name: "ssr-quality", levels: eachQuality, cost: lowToUltra,
		value: quality(func(s *Settings) *Quality { return &s.SSRQuality }),
		help:  "How many steps a reflected ray takes.",
	},
	{
		name: "baked-lighting", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.BakedLighting }),
		help:  "The lightmaps, baked shadows and light probes of a scene that has them.",
	},
	{
		name: "probes", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.Probes }),
		help:  "Ambient light and reflections from the scene's local probes.",
	},
	{
		name: "refraction", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.Refraction }),
		help:  "Bends and blurs what is seen through glass.",
	},
	{
		name: "flashlight-gi", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.FlashlightGI }),
		help:  "One bounce of light from the spot lights that ask for it.",
	},
	{
		name: "fog", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.Fog }),
		help:  "Draws the scene's fog, with shafts of light and shadow.",
	},
	{
		name: "wind", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.Wind }),
		help:  "Lets the wind move foliage, grass and hair.",
	},
	{
		name: "geometry-caches", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.GeometryCaches }),
		help:  "Plays baked destruction and cloth. Off holds each at its first frame.",
	},
	{
		name: "particles", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.Particles }),
		help:  "Draws particle effects, and the lights that they carry.",
	},
	{
		name: "particle-density", preset: "1", cost: [2]string{"0.125", "1"},
		value: number{0.125, 1, func(s *Settings) *float32 { return &s.ParticleDensity }},
		help:  "The share of particles that is drawn, in eighths.",
	},
	{
		name: "weather-budget-ms", preset: "5",
		value: number{0, 1000000, func(s *Settings) *float32 { return &s.WeatherBudgetMS }},
		help:  "The GPU time for particles, wind and fog. With a budget-ms, fewer particles are drawn to hold it; 0 means none.",
	},
	{
		name: "fluids", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.Fluids }),
		help:  "Draws fluids. They are simulated either way.",
	},
	{
		name: "significance", preset: "on", cost: onToOff,
		value: toggle(func(s *Settings) *bool { return &s.Significance }),
		help:  "Gives the characters of a crowd detail, poses and shadows by how much each matters.",
	},
	{
		name: "motion-blur", preset: "0.5", cost: [2]string{"0", "1"},
		value: strength{number{0, 1, func(s *Settings) *float32 { return &s.MotionBlur }}, "0.5"},
		help:  "The share of a frame for which the shutter is open.",
	},
	{
		name: "depth-of-field", preset: "on", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.DepthOfField }),
		help:  "Blurs what a camera with an f-stop has out of focus.",
	},
	{
		name: "lens-flare", preset: "0.5", cost: [2]string{"0", "1"},
		value: strength{number{0, 1, func(s *Settings) *float32 { return &s.LensFlare }}, "0.5"},
		help:  "The strength of the ghosts of bright lights.",
	},
	{
		name: "anisotropy", levels: [4]string{"2", "4", "8", "16"}, cost: [2]string{"1", "16"},
		value: powerOfTwo{count{1, 16, func(s *Settings) *int { return &s.Anisotropy }}},
		help:  "Anisotropic filtering, which keeps slanted textures sharp.",
	},
	{
		name: "world-texture-size", levels: textureSizes, cost: [2]string{"256", "16384"},
		value: textureSize(func(s *Settings) *int { return &s.WorldTextureSize }),
		help:  "The largest side of a texture of the world.",
	},
	{
		name: "character-texture-size", levels: textureSizes, cost: [2]string{"256", "16384"},
		value: textureSize(func(s *Settings) *int { return &s.CharacterTextureSize }),
		help:  "The largest side of a character's texture.",
	},
	{
		name: "effect-texture-size", levels: textureSizes, cost: [2]string{"256", "16384"},
		value: textureSize(func(s *Settings) *int { return &s.EffectTextureSize }),
		help:  "The largest side of an effect's texture.",
	},
	{
		name: "hud", preset: "off", cost: offToOn,
		value: toggle(func(s *Settings) *bool { return &s.HUD }),
		help:  "Draws frame times, the scale and pass times over the image.",
	},
})

func quality(field func(*Settings) *Quality) value {
	return choice[Quality]{qualityNames, []Quality{Low, Medium, High, Ultra}, field}
}

func textureSize(field func(*Settings) *int) value {
	return powerOfTwo{count{16, 16384, field}}
}
