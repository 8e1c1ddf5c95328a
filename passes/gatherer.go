package passes

import (
	"cmp"
	"context"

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
	job := frame.PerView[bake.Job](g.renderer.View(0))
	job.Points, job.Paths, job.Seed = points, paths, seed
	for job.Path = 0; job.Path < paths; job.Path++ {
		if _, err := g.renderer.Draw(&g.input); cmp.Or(err, ctx.Err()) != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		progress(float64(job.Path+1) / float64(paths))
	}
	return job.Result(), g.renderer.Device.WaitIdle()
}

func (g *gatherer) Close() error {
	g.renderer.Close()
	return g.renderer.Device.Close()
}
