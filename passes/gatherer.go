package passes

import (
	"cmp"
	"context"
	"time"

	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/passes/internal/bake"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// gatherer is a renderer whose frames trace the paths of a bake.
type gatherer struct {
	renderer *Renderer
	input    frame.Input
}

// NewGatherer takes over a handle on a device, and closes it even if it fails. Of the settings, it
// takes the strengths of the light and the environment's rotation.
func NewGatherer(device *gpu.Device, world *scene.Scene, with *settings.Settings) (lightmap.Gatherer, error) {
	r, err := New(device, nil)
	if err != nil {
		return nil, cmp.Or(err, device.Close())
	}
	s := settings.Neutral()
	s.LightStrength, s.EnvironmentStrength, s.EnvironmentRotation = with.LightStrength, with.EnvironmentStrength, with.EnvironmentRotation
	s.Geometry, s.Wind, s.Probes = settings.RasterGeometry, false, false
	g := &gatherer{r, frame.Input{Source: world, SceneWidth: 1}}
	middle := world.Bounds().Center() // A sky dome is known by being around the camera.
	g.input.Cameras[0].Camera = scene.Camera{Eye: middle, Target: middle.Add([3]float32{0, 0, -1})}
	if _, err := r.Configure(frame.Config{Settings: s, ViewConfig: frame.ViewConfig{Width: 1, Height: 1, Reference: true, Bakes: true}}); err != nil {
		return nil, cmp.Or(err, g.Close())
	}
	return g, nil
}

func (g *gatherer) Gather(ctx context.Context, points []lightmap.Point, paths int, seed uint32, progress func(float64)) ([]bake.Sets, error) {
	job, device := frame.PerView[bake.Job](g.renderer.View(0)), g.renderer.Device
	job.Points, job.Paths, job.Seed = points, paths, seed
	// More paths in a frame waste less on the wait for the longest, but a driver ends a frame that takes seconds.
	const longest = 50 * time.Millisecond
	job.End = 0
	for step := 1; job.End < paths; {
		start := time.Now()
		job.First, job.End = job.End, min(job.End+step, paths)
		if _, err := g.renderer.Draw(&g.input); cmp.Or(err, ctx.Err()) != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		if err := device.WaitIdle(); err != nil {
			return nil, err
		}
		if device.AllowsLongThreads() {
			step = max(min(int(time.Duration(step)*longest/max(time.Since(start), 1)), 8*step), 1)
		}
		progress(float64(job.End) / float64(paths))
	}
	return job.Result(), nil
}

func (g *gatherer) Close() error {
	g.renderer.Close()
	return g.renderer.Device.Close()
}
