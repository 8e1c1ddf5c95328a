// Package engine draws scenes. It is what a program that embeds Keel calls.
//
//	r, err := engine.New(engine.Config{Width: 1920, Height: 1080, Settings: settings.Multiplayer()})
//	defer r.Close()
//	for running {
//		stats, err := r.Render(world, camera, dt)
//	}
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/keel/keel/internal/drawing"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/graph"
	"github.com/keel/keel/internal/hud"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/passes"
	"github.com/keel/keel/scaling"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// Renderer draws frames on one device. Its methods may be called from any goroutine, but from
// only one at a time. [Renderer.Prepare] and [Renderer.Preload] may run beside any other.
type Renderer struct {
	device     *gpu.Device
	passes     drawing.Renderer // Nil once closed.
	asked      Config
	config     drawing.Config
	controller *scaling.Controller
	thinning   thinning
	hud        hud.HUD
	ledger     ledger
	spareUI    drawing.UI
	spareLines []spirv.Line
	screen     screen
	shownOn    *screen // The renderer's own, that of another in whose window it has a pane, or nil.
	courier    *gpu.Courier
	captures   captures
	trace      tracks
	requests   requests

	changing  sync.Mutex // Held to write passes, asked and config, which Prepare and Preload read.
	preparing sync.WaitGroup
	open      context.Context // It ends with the call of closing.
	closing   context.CancelFunc
	resignal  chan error // Gives the result of preparing for the window's new signal.
}

// New opens a device and prepares it for drawing.
func New(config Config) (*Renderer, error) {
	if _, err := config.resolved(); err != nil {
		return nil, err
	}
	device, err := config.open()
	if err != nil {
		return nil, err
	}
	var sibling drawing.Renderer
	if other := config.Share; other != nil {
		sibling, config.Host, config.Trace, config.Share = other.passes, other.asked.Host, cmp.Or(config.Trace, other.asked.Trace), nil
	}
	if config.apart {
		sibling = nil
	}
	r := &Renderer{device: device, controller: scaling.New(scaling.Config{}), trace: config.Trace.tracks()}
	r.open, r.closing = context.WithCancel(context.Background())
	if r.passes, err = passes.New(device, sibling); err != nil {
		return nil, cmp.Or(err, device.Close())
	}
	if err := r.start(config); err != nil {
		return nil, cmp.Or(err, r.Close())
	}
	return r, nil
}

func (r *Renderer) start(config Config) (err error) {
	if r.courier, err = r.device.NewCourier(); err != nil {
		return err
	}
	if config.Window != nil {
		r.shownOn = &r.screen
		if err := r.screen.open(r.device, config.Width, config.Height); err != nil {
			return err
		}
	}
	if config.Trace != nil {
		if err := r.device.SetClock(); err != nil {
			return err
		}
	}
	return cmp.Or(r.configure(config), r.SetGrade(config.Grade))
}

// Close ends calls of Preload, waits for those of Prepare and for the device, and frees everything
// that the renderer made. A second call does nothing.
func (r *Renderer) Close() error {
	passes := r.passes
	if passes == nil {
		return nil
	}
	if r.asked.Trace != nil {
		_, _ = r.Finish() // For the last frames' times. A failure shows again below.
	}
	r.changing.Lock()
	r.passes = nil
	r.changing.Unlock()
	r.closing()
	r.preparing.Wait()
	r.screen.Close()
	r.courier.Close()
	err := r.captures.close()
	passes.Close()
	r.asked.custom.Close()
	return cmp.Or(err, r.device.Close())
}

// Resize changes the size of the output. If it fails, the old size stays. The size that it already
// has costs nothing, so a host may pass on its window's in every frame. With a window, a size of
// zero means that it is minimised, and frames are skipped until the next call.
func (r *Renderer) Resize(width, height int) error {
	if r.screen.minimised = r.passes != nil && r.screen.Swapchain != nil && min(width, height) == 0; r.screen.minimised {
		return nil
	}
	config := r.asked
	config.Width, config.Height = width, height
	return r.configure(config)
}

// Size returns that of the output, in pixels. It is zero while the window is minimised.
func (r *Renderer) Size() (width, height int) {
	if r.screen.minimised {
		return 0, 0
	}
	return r.config.Width, r.config.Height
}

// SetSettings changes the settings. If it fails, the old ones stay.
//
// Changing a strength, the exposure, the scale or the budget costs nothing. Turning an effect on
// or off starts the image afresh. Unless [Renderer.Prepare] came first, that also compiles and
// waits for the device, as resizing does, and the frames in flight then go unreported unless
// [Renderer.Finish] was called.
func (r *Renderer) SetSettings(s settings.Settings) error {
	config := r.asked
	config.Settings = s
	return r.configure(config)
}

// SetView changes what the outputs show, to one of [Views].
func (r *Renderer) SetView(name string) error {
	config := r.asked
	config.View = name
	return r.configure(config)
}

func (r *Renderer) configure(asked Config) error {
	if r.passes == nil {
		return errClosed
	}
	config, err := asked.resolved()
	if err != nil {
		return err
	}
	if r.shownOn != nil {
		config.Outputs = r.shownOn.outputs(asked.Outputs)
	}
	start, before := time.Now(), r.passes.Runner()
	prepared, err := r.passes.Configure(config)
	if err != nil {
		return err
	}
	r.changing.Lock()
	r.asked, r.config = asked, config
	r.changing.Unlock()
	aim := scaling.Config{BudgetMS: config.Settings.BudgetMS, MinScale: config.Settings.MinScale}
	if runner := r.passes.Runner(); runner != before {
		r.ledger.restart(runner, prepared)
		r.controller = scaling.New(aim) // What it learnt was about other work.
		r.trace.cpu.Since("configure", start, 0)
		r.device.Log.Debug("frame configured", "width", config.Width, "height", config.Height, "prepared", prepared, "took", time.Since(start))
	}
	r.controller.Configure(aim)
	return r.device.Complaints()
}

// ExpectLoad warns the resolution controller that from the next frame on, the work for each
// pixel will be about factor times what it is now, as when a storm starts.
func (r *Renderer) ExpectLoad(factor float32) { r.controller.Expect(factor) }

// Render submits a frame of the world, dt after the last one, and returns without waiting for it.
// It waits only for the frame before the last, and returns that one's statistics: their Frame
// is 0 if there is none to report.
//
// It never compiles a pipeline. It puts on the device the meshes and images that are new to it,
// which [Renderer.Preload] can do ahead. Beyond that its cost follows the nodes that changed, and
// it allocates nothing, unless nodes were added or more of them move than ever before. A custom
// material that was not preloaded is drawn without its shader while that compiles in the background.
//
// With a window, Render also presents the frame, and may wait for the display to take it: that
// counts in neither its CPU nor its GPU time. While the window cannot be seen, it draws nothing.
func (r *Renderer) Render(world *scene.Scene, camera scene.Camera, dt time.Duration) (Stats, error) {
	if r.passes == nil {
		return Stats{}, errClosed
	}
	if world == nil {
		return Stats{}, errors.New("the scene is nil")
	}
	if err := checkCamera(&camera); err != nil {
		return Stats{}, err
	}
	if visible, err := r.prepareScreen(); !visible {
		return Stats{}, err
	}
	defer r.trace.cpu.Since("Render", time.Now(), r.ledger.submitted+1)
	var finished Stats
	if r.ledger.inFlight == graph.FramesInFlight {
		var err error
		if finished, err = r.collect(); err != nil {
			return Stats{}, err
		}
	}
	start := time.Now()
	fullWidth, height := r.config.SceneSize()
	width := r.nextWidth(fullWidth, camera.Cut)
	density := r.thinning.density(&r.config.Settings)
	counts, err := r.passes.Draw(drawing.Input{
		Scene: world, Camera: camera, Elapsed: dt, SceneWidth: width, HUD: &r.hud, ParticleDensity: float32(density),
		ResetOcclusion: r.requests.reset, Pick: r.requests.pick.Pixel, Picks: r.requests.pick.Asked,
	})
	r.trace.cpu.Since("record", start, r.ledger.submitted+1)
	if err != nil {
		return finished, fmt.Errorf("%s: %w", cmp.Or(world.Name, "the scene"), err)
	}
	r.ledger.open(Stats{
		Device: r.device.Name, Output: [2]int{r.config.Width, r.config.Height}, SceneSize: [2]int{width, height},
		Scale: float64(width) / float64(fullWidth), Cut: camera.Cut, BudgetMS: float64(r.config.Settings.BudgetMS),
		Geometry: geometryNames[counts.Geometry], OcclusionReset: counts.HistoryDropped, Pick: r.requests.pick,
		Instances: counts.Instances, Triangles: counts.Triangles, Draws: counts.Draws,
		Lights: counts.Lights, DroppedLights: counts.DroppedLights, ShadowMaps: counts.ShadowMaps, AwaitingShaders: counts.AwaitingShaders,
		Particles: counts.Particles, ParticleDensity: density, WeatherBudgetMS: float64(r.config.Settings.WeatherBudgetMS),
		DeviceBytes: r.device.UsedBytes(), VulkanAllocations: r.device.Allocations(),
		CPUMS: time.Since(start).Seconds() * 1000,
	}, counts.Report)
	r.requests = requests{}
	return finished, cmp.Or(r.present(), r.device.Complaints())
}

// Finish waits for the frames in flight, and returns their statistics, oldest first.
func (r *Renderer) Finish() ([]Stats, error) {
	if r.passes == nil {
		return nil, errClosed
	}
	var all []Stats
	for r.ledger.inFlight > 0 {
		stats, err := r.collect()
		if err != nil {
			return all, err
		}
		all = append(all, stats.Clone())
	}
	return all, r.device.Complaints()
}

// collect waits for the oldest frame in flight, and learns from it.
func (r *Renderer) collect() (Stats, error) {
	start := time.Now()
	runner, age := r.ledger.oldest()
	report := r.ledger.oldestReport()
	s, err := r.ledger.close()
	if err != nil {
		return s, err
	}
	s.complete(r.passes.Collect(report))
	if r.asked.Trace != nil {
		started := runner.Started(age)
		r.trace.cpu.Since("wait for the GPU", start, s.Frame)
		r.trace.frame(&s, started, r.ledger.timings)
	}
	if runner == r.ledger.runner {
		r.controller.Observe(r.ledger.sample(&s))
	}
	s.WeatherMS = weatherMS(s.Passes)
	r.thinning.observe(&s, &r.config.Settings)
	s.Overloaded = r.controller.Overloaded()
	if r.config.Settings.HUD {
		frame := r.ledger.forHUD(&s)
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

func checkCamera(c *scene.Camera) error {
	if !(c.FieldOfView >= 0 && c.FieldOfView < 180) {
		return fmt.Errorf("the camera's field of view is %v degrees, and must be between 0 and 180", c.FieldOfView)
	}
	projection := c.Projection(1)
	for _, x := range projection.Mul4(c.View()) {
		if math.IsNaN(float64(x - x)) {
			return fmt.Errorf("the camera at %v, looking at %v, has a number that is not finite", c.Eye, c.Target)
		}
	}
	if c.OrthoHeight < 0 || c.OrthoHeight == 0 && c.Near < 0 || projection[10] < 0 {
		return fmt.Errorf("the camera's view is inside out: its near plane is at %v, its far at %v, and its height is %v", c.Near, c.Far, c.OrthoHeight)
	}
	return nil
}
