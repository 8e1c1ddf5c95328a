package probe

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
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

// picture is what a probe sees from its centre. The zero picture is none.
type picture struct {
	prefilter.Cubes
	faces int // Those that are drawn.
	// These are its indices among the textures, once it is whole.
	prefiltered, irradiance uint32
	// These are the scene's tick and its LightingRevision when it was begun.
	tick     uint32
	lighting int
}

func (p *picture) isWhole() bool { return p.irradiance != 0 }

func (p *picture) retire(device *gpu.Device) {
	if p.Prefiltered != nil {
		device.Retire(p.Cubes)
	}
	*p = picture{}
}

// addFace draws the next of the six, and after the last has the device filter them.
func (p *picture) addFace(camera *frame.Auxiliary, source *scene.Scene, from mgl32.Vec3) (err error) {
	device, sc := camera.Device, camera.Scene
	if p.faces == 0 {
		p.tick, p.lighting = sc.Tick, sc.LightingRevision
		if p.Cubes, err = prefilter.New(device, size); err != nil {
			return err
		}
	}
	defer sc.LengthenLamps()() // The picture may be shown at any exposure.
	direction, in := frame.CubeFaces[p.faces], frame.Input{Source: source, SceneWidth: size}
	up := mgl32.Vec3{0, 1 - mgl32.Abs(direction.Y()), -direction.Y()}
	in.Cameras[0].Camera = scene.Camera{Origin: sc.Origin, Eye: from, Target: from.Add(direction), Up: up, FieldOfView: 90, Cut: true}
	if err := camera.Draw(&in); err != nil {
		return err
	}
	output, _ := camera.Output(spirv.EncodeLinear) // It has just been drawn.
	if err := p.SetFace(device, p.faces, output); err != nil {
		return err
	}
	if p.faces++; p.faces < len(frame.CubeFaces) {
		return nil
	}
	if err := p.Filter(device); err != nil {
		return err
	}
	sampler := gpu.SamplerDesc{WrapU: gpu.Clamp, WrapV: gpu.Clamp}
	if p.prefiltered, err = device.TextureIndex(p.Prefiltered, sampler); err == nil {
		p.irradiance, err = device.TextureIndex(p.Irradiance, sampler)
	}
	return err
}
