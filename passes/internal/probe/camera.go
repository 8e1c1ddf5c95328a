package probe

import (
	"context"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/prefilter"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// size is the side of each of the six views that make a probe's picture.
const size = prefilter.SmallestSize

// Config is for single frames of the physical image. Those need no history, and no probes.
func Config(main *settings.Settings) frame.Config {
	s := settings.Neutral()
	s.TAA, s.SSR, s.Probes, s.InsetShadows = false, false, false, 0
	s.Particles, s.FlashlightGI, s.GI, s.TracedShadows = false, false, false, false
	s.Fluids, s.BakedLighting = false, main.BakedLighting
	s.Geometry, s.OcclusionCulling = main.Geometry, false
	s.Shadows, s.ShadowSize, s.Anisotropy = main.Shadows, min(main.ShadowSize, 512), 1
	return frame.Config{Settings: s, ViewConfig: frame.ViewConfig{Width: size, Height: size, Outputs: 1 << spirv.EncodeLinear}}
}

// camera takes pictures with a small plan and a view of its own, so that it disturbs no other view.
type camera struct {
	main    *frame.Context
	source  *scene.Scene
	declare func(*frame.Builder)

	context *frame.Context
	plan    *frame.Plan
}

func (c *camera) open() error {
	config := Config(&c.main.Settings)
	c.context = c.main.Fork()
	c.context.Configure(config)
	plan := c.context.Declare(c.main.Device, config, c.declare)
	if err := plan.Build(context.Background(), c.main.Device); err != nil {
		return err
	}
	c.plan = plan
	return plan.Materials.Follow(c.context, c.source.Time())
}

func (c *camera) close() {
	if c.context != nil {
		c.context.Close()
	}
	if c.plan != nil {
		c.main.Device.Discard(c.plan.Free)
	}
}

// capture draws the scene in every direction from a point, and has the device filter that.
func (c *camera) capture(from mgl32.Vec3, into prefilter.Cubes) error {
	if c.plan == nil {
		if err := c.open(); err != nil {
			return err
		}
	}
	defer c.main.Scene.LengthenLamps()() // The picture may be shown at any exposure.
	for face, direction := range frame.CubeFaces {
		in := frame.Input{Source: c.source, SceneWidth: size}
		up := mgl32.Vec3{0, 1 - mgl32.Abs(direction.Y()), -direction.Y()}
		in.Cameras[0].Camera = scene.Camera{Origin: c.main.Scene.Origin, Eye: from, Target: from.Add(direction), Up: up, FieldOfView: 90, Cut: true}
		if err := c.plan.Draw(&in); err != nil {
			return err
		}
		output, _ := c.plan.Output(0, spirv.EncodeLinear) // It has just been drawn.
		if err := into.SetFace(c.main.Device, face, output); err != nil {
			return err
		}
	}
	return into.Filter(c.main.Device)
}
