// Package passes declares Keel's frame: one file for each pass, and frame.go for their order.
// Programs reach it through package engine.
package passes

import (
	"errors"

	"github.com/keel/keel/internal/drawing"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/graph"
	"github.com/keel/keel/internal/resident"
)

// renderer holds what outlives a change of size or settings.
type renderer struct {
	device *gpu.Device
	world  *resident.World
	font   gpu.Binding
	grade  gpu.Binding
	frame  *frame

	overlay overlay
}

// New is the entry point for package engine, and of no use elsewhere.
func New(device *gpu.Device) (drawing.Renderer, error) {
	r := &renderer{device: device}
	var err error
	if r.world, err = resident.New(device); err == nil {
		r.font.Image, err = uploadFont(device)
	}
	if err == nil {
		err = r.SetGrade(nil)
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *renderer) Close() {
	r.Runner().Close()
	r.overlay.close()
	r.world.Close()
	r.font.Image.Close()
	r.grade.Buffer.Close()
}

func (r *renderer) Runner() *graph.Runner {
	if r.frame == nil {
		return nil
	}
	return r.frame.runner
}

func (r *renderer) Configure(config drawing.Config) error {
	if r.frame != nil && shapeOf(r.frame.Config) == shapeOf(config) {
		r.frame.altered = r.frame.altered || r.frame.Config != config
		r.frame.Config = config
		return nil
	}
	f, err := r.compile(config)
	if err != nil {
		return err
	}
	r.Runner().Close()
	r.frame = f
	return nil
}

func (r *renderer) compile(config drawing.Config) (*frame, error) {
	f := &frame{Config: config, device: r.device, world: r.world, font: &r.font, grade: &r.grade, overlay: &r.overlay}
	if f.declare(); f.err != nil {
		return nil, f.err
	}
	plan, err := f.graph.Compile(r.device, config.Settings.AsyncCompute && r.device.AsyncCompute)
	if err != nil {
		return nil, err
	}
	if f.runner, err = graph.NewRunner(r.device, plan); err != nil {
		return nil, err
	}
	for _, p := range f.compiling {
		if err := p.Wait(); err != nil {
			f.runner.Close()
			return nil, err
		}
	}
	return f, nil
}

// shapeOf blanks the settings that declaring the frame does not look at, so that changing them
// keeps the frame and its history. Any other setting compiles it again.
func shapeOf(c drawing.Config) drawing.Config {
	s := &c.Settings
	s.Exposure, s.AutoExposure, s.ExposureCompensation, s.ToneMap = 0, false, 0, 0
	s.PaperWhiteNits, s.PeakNits, s.UINits = 0, 0, 0
	s.BloomStrength, s.Sharpen, s.Dither = 0, 0, false
	s.Scale, s.MinScale, s.DynamicResolution, s.BudgetMS = 0, 0, false, 0
	s.DepthPrepass = false
	s.SSAOQuality, s.SSAORadius, s.ShadowDistance, s.ShadowCache = 0, 0, 0, false
	s.Lighting, s.TileClasses, s.Subsurface, s.SpecularAA, s.Probes, s.SSRQuality = false, false, false, false, false, 0
	s.MotionBlur, s.LensFlare = float32(flag(s.MotionBlur > 0)), float32(flag(s.LensFlare > 0))
	s.Anisotropy, s.WorldTextureSize, s.CharacterTextureSize, s.EffectTextureSize = 0, 0, 0, 0
	s.LightStrength, s.EnvironmentStrength, s.EnvironmentRotation = 0, 0, 0
	s.Preview, s.PreviewSplit, s.PreviewStops = min(s.Preview, 1), 0, 0 // One shader draws every preview.
	return c
}

func (r *renderer) Draw(in drawing.Input) (drawing.Counts, error) {
	f := r.frame
	if err := r.world.Sync(in.Scene, &f.Settings); err != nil {
		return drawing.Counts{}, err
	}
	if f.Settings.Probes {
		if err := r.syncProbes(in.Scene); err != nil {
			return drawing.Counts{}, err
		}
	}
	err := f.draw(in)
	r.world.Drawn()
	return f.counts, err
}

func (r *renderer) Read(encoding int) ([]byte, error) {
	switch f := r.frame; {
	case f.Outputs>>encoding&1 == 0:
		return nil, errors.New("that output is not in Config.Outputs")
	case f.drawn == 0:
		return nil, errors.New("no frame has been drawn at this size and with these settings")
	default:
		return f.runner.Read(f.outputs[encoding])
	}
}

func (r *renderer) Result(encoding int) (*gpu.Image, gpu.Layout) {
	return r.frame.runner.Result(r.frame.outputs[encoding])
}
