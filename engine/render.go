package engine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/keel/keel/internal/base/clock"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
)

// ExpectLoad warns the resolution controller that from the next frame on, the work for each
// pixel will be about factor times what it is now, as when a storm starts.
func (r *Renderer) ExpectLoad(factor float32) { r.controller.Expect(factor) }

// ExpectCut says that a cut to a camera is near, so that the light and the mips which that will see are
// found ahead. Call it before each of the last 30 frames or so of a shot. With no time budget it does
// nothing, since a shot then settles its own first. Of several viewports, it concerns the first.
func (r *Renderer) ExpectCut(to scene.Camera) {
	r.requests.nextShot, r.requests.cutsSoon = to, checkCamera(&to) == nil && r.config.Settings.BudgetMS != 0
}

// Render submits a frame of the world, dt after the last one, and returns without waiting for it.
// It waits only for the frame before the last, and returns that one's statistics: their Frame
// is 0 if there is none to report.
//
// It puts on the device the meshes and images that are new to it, and compiles shaders for the first
// bake, lamp with a size or material with lobes that it meets. [Renderer.Preload] can do both ahead.
// With no time budget it waits for custom materials too. With one, a custom material that was not
// preloaded is drawn without its shader while that compiles in the background. It waits for no other
// shader, except on a CPU device, which compiles each at its first use. Beyond that its cost follows the
// nodes that changed, and it allocates nothing, unless nodes were added or more of them move than ever before.
//
// With a window, Render also presents the frame, and may wait for the display to take it: that
// counts in neither its CPU nor its GPU time. While the window cannot be seen, it draws nothing.
func (r *Renderer) Render(world *scene.Scene, camera scene.Camera, dt time.Duration) (Stats, error) {
	return r.RenderViews(world, dt, Viewport{Camera: camera})
}

// RenderViews is [Renderer.Render] for up to eight views of the world, as for a split screen, a minimap,
// a portal or a mirror. They share its skinning, its shadows and its indirect light, and one budget and
// one scale hold for all. Each has its own exposure and history, and is known from frame to frame by
// its place in the list. The first must be drawn to the output. What none covers of that is black.
//
// A change of their number, their sizes or their kinds needs a new plan, as [Renderer.Resize] does.
func (r *Renderer) RenderViews(world *scene.Scene, dt time.Duration, viewports ...Viewport) (Stats, error) {
	if r.passes == nil {
		return Stats{}, errClosed
	}
	if world == nil {
		return Stats{}, errors.New("the scene is nil")
	}
	if r.screen.minimised { // The host's areas are then empty.
		return Stats{}, nil
	}
	if err := checkViewports(world, r.bounds(), viewports); err != nil {
		return Stats{}, err
	}
	if visible, err := r.prepareScreen(); !visible {
		return Stats{}, err
	}
	defer r.trace.cpu.Since("Render", time.Now(), r.stats.submitted+1)
	var finished Stats
	if r.stats.inFlight == graph.FramesInFlight {
		var err error
		if finished, err = r.collect(); err != nil {
			return Stats{}, err
		}
	}
	in, config := frame.Input{Source: world, Elapsed: dt, HUD: &r.hud, Picks: r.requests.picks}, r.asked
	if config.viewports = r.arrange(&in, viewports); config.viewports != r.asked.viewports {
		if err := r.configure(config); err != nil {
			return finished, err
		}
	}
	start, preciseStart := time.Now(), clock.Now() // A trace keeps to the clock of the host's own spans.
	fullWidth, height := r.passes.SceneSize()
	cut := slices.ContainsFunc(viewports, cuts)
	width := r.nextWidth(fullWidth, cut)
	density := r.particleBudget.density(&r.config.Settings)
	in.SceneWidth, in.Shed, in.ParticleDensity = width, r.controller.Shed(), float32(density)
	counts, err := r.passes.Draw(&in)
	if runner := r.passes.Runner(); runner != r.stats.runner { // Memory pressure has changed.
		r.stats.restart(runner, true)
		fullWidth, height = r.passes.SceneSize()
		width = in.SceneWidth
	}
	r.trace.cpu.Since("record", start, r.stats.submitted+1)
	if err != nil {
		return finished, fmt.Errorf("%s: %w", cmp.Or(world.Name, "the scene"), err)
	}
	r.stats.open(Stats{
		Device: r.device.Name, Output: [2]int{r.config.Width, r.config.Height}, SceneSize: [2]int{width, height},
		Scale: float64(width) / float64(fullWidth), Shed: float64(in.Shed), Cut: cut, BudgetMS: float64(r.config.Settings.BudgetMS),
		Geometry: geometryNames[counts.Geometry], OcclusionReset: counts.HistoryDropped, Picks: r.stats.keepPicks(r.requests.picks),
		Instances: counts.Instances, Triangles: counts.Triangles, Draws: counts.Draws,
		Lights: counts.Lights, DroppedLights: counts.DroppedLights, ShadowMaps: counts.ShadowMaps,
		AwaitingShaders: counts.AwaitingShaders, BuildingTrees: counts.BuildingTrees,
		Particles: counts.Particles, ParticleDensity: density, WeatherBudgetMS: float64(r.config.Settings.WeatherBudgetMS),
		DeviceBytes: r.device.UsedBytes(), TextureBytes: r.passes.Scene.Assets().TextureBytes(), VulkanAllocations: r.device.Allocations(),
		Warnings: r.warn(counts.Warnings), CPUMS: clock.Since(preciseStart).Seconds() * 1000,
	})
	r.requests = requests{picks: r.requests.picks[:0]}
	return finished, cmp.Or(r.present(), r.device.ValidationErrors())
}

// warn logs those that the last frame did not have, and returns a list that stays as it is.
func (r *Renderer) warn(now []string) []string {
	if !slices.Equal(now, r.warnings) {
		for _, warning := range now {
			if !slices.Contains(r.warnings, warning) {
				r.device.Log.Warn(warning)
			}
		}
		r.warnings = append([]string(nil), now...)
	}
	return r.warnings
}

// Finish waits for the frames in flight, and returns their statistics, oldest first.
func (r *Renderer) Finish() ([]Stats, error) {
	if r.passes == nil {
		return nil, errClosed
	}
	var all []Stats
	for r.stats.inFlight > 0 {
		stats, err := r.collect()
		if err != nil {
			return all, err
		}
		all = append(all, stats.Clone())
	}
	return all, r.device.ValidationErrors()
}

// collect waits for the oldest frame in flight, and learns from it.
func (r *Renderer) collect() (Stats, error) {
	start := time.Now()
	runner, age := r.stats.oldest()
	s, err := r.stats.close()
	if err != nil {
		return s, err
	}
	s.complete(r.passes.Collect(s.Frame))
	if r.asked.Trace != nil {
		started := runner.Started(age)
		r.trace.cpu.Since("wait for the GPU", start, s.Frame)
		r.trace.frame(&s, started, r.stats.timings)
	}
	if runner == r.stats.runner {
		r.controller.Observe(r.stats.sample(&s))
	}
	s.WeatherMS = weatherMS(r.stats.timings)
	r.particleBudget.observe(&s, &r.config.Settings)
	s.Overloaded = r.controller.Overloaded()
	if r.config.Settings.HUD {
		frame := r.stats.forHUD(&s)
		if d := r.Display(); d.Signal != "" {
			frame.Signal, frame.Sync = d.Signal, d.Sync.String()
		}
		r.hud.Add(frame)
	}
	return s, nil
}

// nextWidth returns the width of the scene in the frame that is about to be drawn.
func (r *Renderer) nextWidth(fullWidth int, cut bool) int {
	if cut {
		r.controller.Cut()
	}
	s, full, chosen := &r.config.Settings, float64(fullWidth), float64(r.controller.Next())
	switch {
	case s.Scale != 0:
		return max(int(full*float64(s.Scale)+0.5), 1)
	case s.DynamicResolution:
		const slack = 1e-3 // Keeps a whole number of pixels from being rounded to the next.
		return int(max(full*chosen+slack, math.Ceil(full*float64(s.MinScale)-slack), 1))
	}
	return fullWidth
}
