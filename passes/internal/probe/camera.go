package probe

import (
	"context"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// size is the side of each of the six views that make a probe's picture.
const size = 128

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
	frame.PerScene[probes](c.context).isCamera = true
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
		c.plan.Runner.Close()
	}
}

// panorama draws the scene in every direction from a point.
func (c *camera) panorama(from mgl32.Vec3) (*hdr.Image, error) {
	if c.plan == nil {
		if err := c.open(); err != nil {
			return nil, err
		}
	}
	defer c.main.Scene.LengthenLamps()() // The picture may be shown at any exposure.
	var faces [len(frame.CubeFaces)]*hdr.Image
	var toView [len(faces)]mgl32.Mat3
	for i, direction := range frame.CubeFaces {
		in := frame.Input{Source: c.source, SceneWidth: size}
		in.Cameras[0].Camera = scene.Camera{Eye: from, Target: from.Add(direction), FieldOfView: 90, Cut: true}
		if err := c.plan.Draw(&in); err != nil {
			return nil, err
		}
		output, _ := c.plan.Output(0, spirv.EncodeLinear) // It has just been drawn.
		texels, err := c.main.Device.Read(output.Image, output.Layout)
		if err != nil {
			return nil, err
		}
		faces[i], toView[i] = frame.LinearImage(texels, size, size), in.Cameras[0].Camera.View().Mat3()
	}
	m := hdr.NewImage(4*size, 2*size)
	for y := range m.Height {
		sinPolar, cosPolar := math.Sincos(math.Pi * (float64(y) + 0.5) / float64(m.Height))
		for x := range m.Width {
			sin, cos := math.Sincos(2 * math.Pi * ((float64(x)+0.5)/float64(m.Width) - 0.5))
			d, face := mgl32.Vec3{float32(sinPolar * sin), float32(cosPolar), float32(-sinPolar * cos)}, 0
			for i := range frame.CubeFaces {
				if d.Dot(frame.CubeFaces[i]) > d.Dot(frame.CubeFaces[face]) {
					face = i
				}
			}
			m.Set(x, y, texelToward(faces[face], toView[face].Mul3x1(d)))
		}
	}
	return m, nil
}

// texelToward returns the colour that a 90 degree view has in a direction of its own space.
func texelToward(view *hdr.Image, d mgl32.Vec3) [3]float32 {
	index := func(slope float32) int { return min(max(int((slope+1)/2*size), 0), size-1) }
	return view.At(index(-d.X()/d.Z()), index(d.Y()/d.Z()))
}
