// Package mips gives a scene's textures the levels that its frames sample, when they do not all fit.
//
// Only then do shaders get variants that count their samples, since an atomic in a cut-out's fragment shader turns
// off early depth tests. The counts are outside the graph: passes on both queues add to them in any order, and as
// declared writes they would wait for one another.
//
// With no time budget, a first frame or a cut is first drawn small to find its mips, and waits for them. With one,
// mips follow what was sampled two frames before, and fade in. A cut that is expected is drawn small beforehand.
package mips

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// Sync comes before a frame. With no time budget it waits for the mips, and a frame that is unlike
// the last is first drawn small, with the settings of a single frame, to learn which it needs.
func Sync(c *frame.Context, in *frame.Input, single func(*settings.Settings) frame.Config, declare func(*frame.Builder)) error {
	own, waits := frame.PerScene[state](c), c.Settings.BudgetMS == 0 || c.Views[0].Reference
	unlike := own.view != c.Views[0].ViewConfig || own.tick != c.Scene.Tick-1 || c.Scene.Replaced || c.Scene.NewTextures
	for _, v := range c.Views {
		unlike = unlike || !in.Cameras[v.Index].Off && jumps(v, c.Scene.Local(in.Cameras[v.Index].Camera))
	}
	if !waits || !unlike || c.Views[0].Bakes {
		return c.Scene.Stream(waits)
	}
	return c.Scene.Survey(func() error {
		survey := newSurvey(c, single(&c.Settings), surveySide, declare, true)
		defer survey.Close()
		if _, err := survey.Ready(); err != nil {
			return err
		}
		if err := draw(survey, in, false); err != nil {
			return err
		}
		return c.Scene.CollectRequests(sampleShare(survey.Context))
	})
}

// FetchAhead follows a frame. Once for each cut that is expected, it draws the next shot small, so that
// the mips which that samples are loaded before it. It waits for nothing, and a failure only loses the head start.
func FetchAhead(c *frame.Context, in *frame.Input, single func(*settings.Settings) frame.Config, declare func(*frame.Builder)) {
	own, expected, cut := frame.PerScene[state](c), false, false
	for i := range c.Views {
		expected, cut = expected || in.Cameras[i].CutsSoon, cut || in.Cameras[i].Camera.Cut
	}
	if own.fetched && (cut || !expected) {
		own.fetched = false
		c.Scene.ForgetAhead()
	}
	if own.fetched || !expected || !c.Scene.Streams || own.ahead != nil && len(own.ahead.Views) != len(c.Views) {
		own.Close(c.Device)
		return
	}
	if own.ahead == nil {
		own.ahead = newSurvey(c, single(&c.Settings), aheadSide, declare, false)
	}
	ready, err := own.ahead.Ready()
	if own.fetched = ready || err != nil; ready && draw(own.ahead, in, true) == nil {
		_ = c.Scene.CollectAhead(sampleShare(own.ahead.Context))
	}
}

// jumps reports whether a view's last frame is no guide to what a camera sees.
func jumps(v *frame.View, to scene.Camera) bool {
	from, s := &v.Camera, &v.Settings
	turn := math.Acos(float64(min(from.View().Row(2).Vec3().Dot(to.View().Row(2).Vec3()), 1)))
	return to.Cut || to.Eye.Sub(from.Eye).Len() > s.CameraTranslationThreshold || mgl32.RadToDeg(float32(turn)) > s.CameraRotationThreshold
}

type state struct {
	// These are of the last frame that streamed.
	view frame.ViewConfig
	tick uint32

	ahead   *frame.Auxiliary // It surveys the next shot.
	fetched bool             // That has been done for the cut that is expected.
}

func (s *state) Close(*gpu.Device) {
	s.ahead.Close()
	s.ahead = nil
}

// These are about the longest sides of the pictures of a survey: of this frame, and of the next shot.
const surveySide, aheadSide = 640, 320

// newSurvey returns what draws the views only to count their samples.
func newSurvey(main *frame.Context, config frame.Config, side int, declare func(*frame.Builder), atOnce bool) *frame.Auxiliary {
	s := &config.Settings
	s.Anisotropy, s.Decals, s.DetailError = main.Settings.Anisotropy, main.Settings.Decals, main.Settings.DetailError
	if s.Shadows, s.SSAO, s.Bloom, s.Fog = false, false, false, false; main.Views[0].Reference {
		*s = main.Settings
	}
	config.ViewConfig = frame.ViewConfig{Outputs: 1 << spirv.EncodeLinear, Reference: main.Views[0].Reference}
	for i, v := range main.Views { // They lie over one another, since nothing looks at the output.
		by := (max(v.Width, v.Height) + side - 1) / side
		size := image.Pt(max(v.Width/by, 1), max(v.Height/by, 1))
		config.Others, config.Each[i].Size, config.Width, config.Height = i, size, max(config.Width, size.X), max(config.Height, size.Y)
	}
	survey := main.NewAuxiliary(config, declare, atOnce)
	survey.Surveys = main
	return survey
}

// draw shows each view's camera, or with ahead the one that it will cut to, if there is one.
func draw(survey *frame.Auxiliary, in *frame.Input, ahead bool) error {
	trial := frame.Input{Source: in.Source, SceneWidth: survey.Views[0].Width}
	for i := range survey.Views {
		if trial.Cameras[i].Camera = in.Cameras[i].Camera; ahead && in.Cameras[i].CutsSoon {
			trial.Cameras[i].Camera = in.Cameras[i].NextShot
		}
		trial.Cameras[i].Camera.Cut, trial.Cameras[i].Off = true, in.Cameras[i].Off
	}
	return survey.Draw(&trial)
}

// Finish follows a frame. That is submitted, so a failure here only loses its counts.
func Finish(c *frame.Context) {
	_ = c.Scene.CollectRequests(sampleShare(c))
	own := frame.PerScene[state](c)
	own.view, own.tick = c.Views[0].ViewConfig, c.Scene.Tick
	if warning := c.Scene.TextureWarning(); warning != "" {
		c.Warn(warning)
	}
}

// sampleShare is that of the last frame's picture which one sample stands for.
func sampleShare(c *frame.Context) float32 {
	constants := &c.Views[0].Constants
	return float32(constants.MipPeriod) / float32(constants.SceneSize[0]*constants.SceneSize[1])
}
