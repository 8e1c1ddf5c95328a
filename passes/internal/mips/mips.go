// Package mips gives a scene's textures the levels that its frames sample, when they do not all fit.
package mips

import (
	"context"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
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
		unlike = unlike || jumps(v, c.Scene.Local(in.Cameras[v.Index].Camera))
	}
	if !waits || !unlike || c.Views[0].Bakes {
		return c.Scene.Stream(waits)
	}
	return c.Scene.Survey(func() error { return survey(c, in, single(&c.Settings), declare) })
}

// jumps reports whether a view's last frame is no guide to what a camera sees.
func jumps(v *frame.View, to scene.Camera) bool {
	from, s := &v.Camera, &v.Settings
	turn := math.Acos(float64(min(from.View().Row(2).Vec3().Dot(to.View().Row(2).Vec3()), 1)))
	return to.Cut || to.Eye.Sub(from.Eye).Len() > s.CameraTranslationThreshold || mgl32.RadToDeg(float32(turn)) > s.CameraRotationThreshold
}

// state is the last frame that streamed.
type state struct {
	view frame.ViewConfig
	tick uint32
}

// surveySide is about the longest of a survey's picture.
const surveySide = 640

// survey draws the views with a plan of its own, so that it disturbs no history.
func survey(main *frame.Context, in *frame.Input, config frame.Config, declare func(*frame.Builder)) error {
	small := func(v *frame.View) frame.ViewConfig {
		by := (max(v.Width, v.Height) + surveySide - 1) / surveySide
		return frame.ViewConfig{Width: max(v.Width/by, 1), Height: max(v.Height/by, 1), Outputs: 1 << spirv.EncodeLinear, Reference: v.Reference}
	}
	s := &config.Settings
	s.Anisotropy, s.Decals, s.DetailError = main.Settings.Anisotropy, main.Settings.Decals, main.Settings.DetailError
	if s.Shadows, s.SSAO, s.Bloom, s.Fog = false, false, false, false; main.Views[0].Reference {
		*s = main.Settings
	}
	config.ViewConfig = small(main.Views[0])
	for i, v := range main.Views[1:] {
		config.Others[i] = small(v)
	}
	c := main.Fork()
	defer c.Close()
	c.Configure(config)
	c.Surveys = main
	plan := c.Declare(main.Device, config, declare)
	if err := plan.Build(context.Background(), main.Device); err != nil {
		return err
	}
	defer main.Device.Discard(plan.Free)
	if err := plan.Materials.Follow(c, in.Source.Time()); err != nil {
		return err
	}
	trial := frame.Input{Source: in.Source, SceneWidth: config.Width}
	for i := range c.Views {
		trial.Cameras[i].Camera = in.Cameras[i].Camera
		trial.Cameras[i].Camera.Cut = true
	}
	if err := plan.Draw(&trial); err != nil {
		return err
	}
	return collect(c)
}

// Finish follows a frame. That is submitted, so a failure here only loses its counts.
func Finish(c *frame.Context) {
	_ = collect(c)
	*frame.PerScene[state](c) = state{c.Views[0].ViewConfig, c.Scene.Tick}
	if warning := c.Scene.TextureWarning(); warning != "" {
		c.Warn(warning)
	}
}

func collect(c *frame.Context) error {
	constants := &c.Views[0].Constants
	return c.Scene.CollectRequests(float32(constants.MipPeriod) / float32(constants.SceneSize[0]*constants.SceneSize[1]))
}
