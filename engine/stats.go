package engine

import "slices"

// Stats are the figures of one finished frame. Times are in milliseconds.
type Stats struct {
	// Frame counts the renderer's frames from 1.
	Frame  int    `json:"frame"`
	Device string `json:"device"`
	// Output and SceneSize are a width and a height. The latter is the first viewport's.
	Output    [2]int `json:"output"`
	SceneSize [2]int `json:"scene_size"`
	// Scale is the scene's width as a share of its full width.
	Scale float64 `json:"scale"`
	// Shed is how far rays and detail gave way because the least width was not enough, from 0 to 1.
	// It is 0 with a fixed scale.
	Shed float64 `json:"shed"`
	Cut  bool    `json:"cut"`
	// Exposure is what the first viewport's light is multiplied by, so its logarithm to base 2 is the setting
	// that would hold it. An automatic one is that of the frame before, or 0 if nothing has been measured.
	Exposure float64 `json:"exposure"`

	// GPUMS is the time that either queue spent on the frame, with overlap counted once.
	GPUMS float64 `json:"gpu_ms"`
	// FixedMS is the part of it spent on passes that do not follow the scale. ScaledMS is the
	// rest divided by Scale: what it would be at full width.
	FixedMS  float64 `json:"fixed_ms"`
	ScaledMS float64 `json:"scaled_ms"`
	// CPUMS is the time that Render took, less its wait for an earlier frame.
	CPUMS    float64 `json:"cpu_ms"`
	BudgetMS float64 `json:"budget_ms"`
	// Overloaded says that even the smallest scale, with all shed that can be, cannot meet the budget.
	Overloaded bool `json:"overloaded"`

	// Geometry is what rasterised the frame: "raster", "compute" or "hybrid".
	Geometry string `json:"geometry"`
	// Instances counts the meshes of nodes, each once for every primitive that it has.
	Instances int `json:"instances"`
	// Occluded counts those in the view that were left undrawn because others hide them.
	Occluded int `json:"occluded"`
	// OcclusionReset says why occlusion culling dropped its history in this frame, and is empty if it
	// did not: "first-frame" of a scene, "time-backward", "forced" by [Renderer.ResetOcclusion], or
	// the name of the setting whose limit was passed.
	OcclusionReset string `json:"occlusion_reset"`
	// Triangles counts those drawn for the camera. Draws counts the draws and dispatches that
	// rasterise or resolve meshes, for the camera and the shadow maps. One covers all the opaque
	// surfaces that share a pipeline, whatever their meshes and textures, or one translucent primitive.
	Triangles int `json:"triangles"`
	Draws     int `json:"draws"`
	// Lights counts the lights that reach the view, and DroppedLights those past the limit.
	Lights        int `json:"lights"`
	DroppedLights int `json:"dropped_lights"`
	// ShadowMaps counts the maps that were drawn, and not taken from the cache.
	ShadowMaps int `json:"shadow_maps"`
	// AwaitingShaders is not zero while some custom material or permutation of fluids is drawn without
	// its shader, which is compiling.
	AwaitingShaders int `json:"awaiting_shaders"`
	// BuildingTrees says that rays still pass through some new meshes, whose trees are being built in the
	// background. With no time budget, Render waits for them instead.
	BuildingTrees bool `json:"building_trees"`

	// WeatherMS is the GPU's time for particles, wind and fog, and WeatherBudgetMS the setting.
	WeatherMS       float64 `json:"weather_ms"`
	WeatherBudgetMS float64 `json:"weather_budget_ms"`
	// Particles counts those sent to be drawn, which are the share ParticleDensity of all.
	Particles       int     `json:"particles"`
	ParticleDensity float64 `json:"particle_density"`

	// TransientBytes is the memory of the targets that last less than a frame. UnaliasedBytes is
	// what it would be if none shared, and PeakLiveBytes is the most that is alive at once.
	TransientBytes uint64 `json:"transient_bytes"`
	UnaliasedBytes uint64 `json:"unaliased_bytes"`
	PeakLiveBytes  uint64 `json:"peak_live_bytes"`
	// DeviceBytes is all the Vulkan memory in use, the scene's included.
	DeviceBytes uint64 `json:"device_bytes"`
	// TextureBytes is the part of it that the textures of materials, decals and the UI hold.
	TextureBytes uint64 `json:"texture_bytes"`
	// VulkanAllocations counts the memory blocks and Vulkan objects made so far, by all the renderers on the device.
	VulkanAllocations int `json:"vulkan_allocations"`

	// Warnings says, one line each, why the frame does not show all that the scene asks for.
	Warnings []string `json:"warnings,omitempty"`

	// Picks are the answers to [Renderer.Pick] and [Renderer.PickNearest], in the order of the calls,
	// and Pick is the last of them. The slice is reused as Passes is.
	Pick  Pick   `json:"-"`
	Picks []Pick `json:"-"`

	Targets []TargetStats `json:"targets"`
	// Passes are in the order that they started. The next call of Render or Finish reuses
	// the slice; [Stats.Clone] keeps it.
	Passes []PassStats `json:"passes"`
}

// Clone returns statistics that later frames do not overwrite.
func (s Stats) Clone() Stats {
	s.Passes, s.Picks = slices.Clone(s.Passes), slices.Clone(s.Picks)
	return s
}

// TargetStats is an image that the frame uses.
type TargetStats struct {
	Name string `json:"name"`
	// Format is its name in Vulkan.
	Format string `json:"format"`
	// Size is what is allocated, of which a narrowed scene uses a part.
	Size [2]int `json:"size"`
}

// PassStats is the GPU's time in one pass, its barriers included.
type PassStats struct {
	Name string `json:"name"`
	// Queue is "graphics" or "compute".
	Queue string `json:"queue"`
	// StartMS counts from the start of the frame's first pass.
	StartMS float64 `json:"start_ms"`
	MS      float64 `json:"ms"`
	// Scales says that its work follows the scene's width.
	Scales bool `json:"scales"`
}
