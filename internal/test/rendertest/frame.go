package rendertest

import (
	"cmp"
	"testing"
	"time"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

// Frame runs some features alone, on a device that validates.
type Frame struct {
	*frame.Context
	Plan *frame.Plan
	t    testing.TB
}

// NewFrame declares a plan. It is closed when the test ends.
func NewFrame(t testing.TB, config frame.Config, declare func(*frame.Builder)) *Frame {
	t.Helper()
	device, err := gpu.Open(gpu.Options{Validate: true, OtherRayPath: config.Debug.OtherRayPath})
	Check(t, err)
	t.Cleanup(func() { Check(t, device.Close()) })
	s, err := gpuscene.New(device, nil)
	Check(t, err)
	t.Cleanup(s.Close)
	f := &Frame{t: t}
	f.Context, err = frame.NewContext(device, s)
	Check(t, err)
	t.Cleanup(f.Close)
	f.Configure(config)
	f.Plan = f.Declare(device, config, declare)
	Check(t, f.Plan.Build(t.Context(), device))
	t.Cleanup(f.Plan.Runner.Close)
	return f
}

// Draw draws a frame at full width, and waits for it.
func (f *Frame) Draw(world *scene.Scene, camera scene.Camera) {
	f.t.Helper()
	f.draw(world, camera, 0)
}

func (f *Frame) draw(world *scene.Scene, camera scene.Camera, sceneWidth int) {
	f.t.Helper()
	Check(f.t, f.try(world, camera, sceneWidth))
}

// Try is Draw for a frame that may fail.
func (f *Frame) Try(world *scene.Scene, camera scene.Camera) error { return f.try(world, camera, 0) }

func (f *Frame) try(world *scene.Scene, camera scene.Camera, sceneWidth int) error {
	fullWidth, _ := f.Plan.Shape.SceneSize(0)
	in := frame.Input{Source: world, Elapsed: time.Second / 60, SceneWidth: cmp.Or(sceneWidth, fullWidth), ParticleDensity: 1}
	in.Cameras[0].Camera = camera
	if err := f.Scene.Sync(world, &f.Settings, gpuscene.Observer{Camera: camera, Aspect: 1}); err != nil {
		return err
	}
	if err := f.Plan.Materials.Follow(f.Context, world.Time()); err != nil {
		return err
	}
	if err := f.Plan.Draw(&in); err != nil {
		return err
	}
	f.Scene.Drawn()
	return cmp.Or(f.Device.WaitIdle(), f.Device.ValidationErrors())
}
