// Package passes declares Keel's frame: one file for each pass, and frame.go for their order.
// Programs reach it through package engine.
package passes

import (
	"errors"
	"sync/atomic"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/drawing"
	"github.com/keel/keel/internal/render/gpuscene"
)

// renderer holds what outlives a change of size or settings.
type renderer struct {
	device *gpu.Device
	world  *gpuscene.Scene
	font   gpu.Binding
	grade  gpu.Binding
	frame  *frame

	shape    atomic.Pointer[drawing.Config] // That of frame, for Prepare.
	prepared atomic.Pointer[frame]
	outgoing []outgoing

	overlay   overlay
	workspace workspace
	history   history
	reports   reports
	expected  expected
	metered   metered
	stoodIn   bool // Whether the last frame drew a custom material without its shader.
}

// New is the entry point for package engine, and of no use elsewhere. It takes an open renderer on
// another handle of the same device, or nil.
func New(device *gpu.Device, beside drawing.Renderer) (drawing.Renderer, error) {
	var library *gpuscene.Assets
	if other, ok := beside.(*renderer); ok {
		library = other.world.Assets()
	}
	r, err := newRenderer(device, library)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func newRenderer(device *gpu.Device, library *gpuscene.Assets) (*renderer, error) {
	r := &renderer{device: device}
	var err error
	if r.world, err = gpuscene.New(device, library); err == nil {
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
	r.closeFrames()
	r.prepared.Swap(nil).free()
	r.overlay.close()
	r.workspace.retire(r.device)
	r.reports.close()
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

// shapeOf blanks the settings that declaring the frame does not look at, so that changing them
// keeps the frame and its history. Any other setting compiles it again.
func shapeOf(c drawing.Config) drawing.Config {
	s := &c.Settings
	s.Exposure, s.AutoExposure, s.ExposureCompensation, s.ToneMap = 0, false, 0, 0
	s.PaperWhiteNits, s.PeakNits, s.UINits = 0, 0, 0
	s.BloomStrength, s.Sharpen, s.Dither = 0, 0, false
	s.Scale, s.MinScale, s.DynamicResolution, s.BudgetMS = 0, 0, false, 0
	s.DepthPrepass, s.DetailError, s.TwoSidedShadows, c.Unculled = false, 0, false, false
	s.ProbablyVisibleTime, s.CameraRotationThreshold, s.CameraTranslationThreshold = 0, 0, 0
	s.SSAOQuality, s.SSAORadius, s.ShadowDistance, s.ShadowCache = 0, 0, 0, false
	s.Lighting, s.TileClasses, s.Subsurface, s.SpecularAA, s.Probes, s.SSRQuality = false, false, false, false, false, 0
	s.MotionBlur, s.LensFlare = float32(flag(s.MotionBlur > 0)), float32(flag(s.LensFlare > 0))
	s.Anisotropy, s.WorldTextureSize, s.CharacterTextureSize, s.EffectTextureSize = 0, 0, 0, 0
	s.Wind, s.GeometryCaches, s.ParticleDensity, s.WeatherBudgetMS, c.KeyRoom = false, false, 0, 0, 0
	s.LightStrength, s.EnvironmentStrength, s.EnvironmentRotation, s.BakedLighting = 0, 0, 0, false
	s.Preview, s.PreviewSplit, s.PreviewStops = min(s.Preview, 1), 0, 0 // One shader draws every preview.
	return c
}

func (r *renderer) Draw(in drawing.Input) (drawing.Counts, error) {
	counts, err := r.draw(in)
	if err != nil {
		r.frame.atlas.forget()
		_ = r.world.Send() // The first failure is the one to report.
	}
	return counts, err
}

func (r *renderer) draw(in drawing.Input) (drawing.Counts, error) {
	f := r.frame
	if err := r.world.Sync(in.Scene, &f.Settings, gpuscene.Observer{Eye: in.Camera.Eye, Exposure: r.expectedExposure(in.Scene)}); err != nil {
		return drawing.Counts{}, err
	}
	waiting, err := r.followMaterials(in.Scene.Time())
	if err != nil {
		return drawing.Counts{}, err
	}
	if f.Settings.Probes {
		if err := r.syncProbes(in.Scene); err != nil {
			return drawing.Counts{}, err
		}
	}
	if r.world.Replaced {
		r.workspace.retire(r.device) // It may be far too large for the new scene.
	}
	if f.report, err = r.reports.next(f, in); err != nil {
		return drawing.Counts{}, err
	}
	dropped := r.history.follow(in, &f.Settings, r.world.Replaced)
	if err := f.draw(in, dropped != ""); err != nil {
		return drawing.Counts{}, err
	}
	if stale := r.world.StaleBake(); stale != "" {
		f.warn(stale)
	}
	r.world.Drawn()
	f.counts.Report, f.counts.Geometry = r.reports.submitted(), f.Settings.Geometry
	f.counts.AwaitingShaders += waiting
	if f.Settings.OcclusionCulling {
		f.counts.HistoryDropped = dropped
	}
	return f.counts, r.ageOutgoing()
}

func (r *renderer) World() *gpuscene.Scene { return r.world }

var (
	errNoSuchOutput = errors.New("that output is not in Config.Outputs")
	errNoFrame      = errors.New("no frame has been drawn at this size and with these settings")
)

func (r *renderer) Output(encoding int) (s gpu.Source, err error) {
	switch f := r.frame; {
	case f.Outputs>>encoding&1 == 0:
		return s, errNoSuchOutput
	case f.drawn == 0:
		return s, errNoFrame
	default:
		s.Image, s.Layout = f.runner.Result(f.outputs[encoding])
		return s, nil
	}
}
