package engine

import (
	"image/color"
	"log/slog"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

func TestEmptySettingsHaveABudgetOnlyWhereFramesArePresented(t *testing.T) {
	for name, c := range map[string]struct {
		Config
		paced bool
	}{
		"headless": {Config{}, false}, "headless, with a preset": {Config{Settings: settings.Campaign()}, true},
		"in a window": {Config{Window: &Window{}}, true}, "on the host's device": {Config{Host: &Host{}}, true},
	} {
		c.Width, c.Height = 64, 36
		if budget := must(c.resolved()).Settings.BudgetMS; budget > 0 != c.paced {
			t.Errorf("%s, the budget is %v ms", name, budget)
		}
	}
}

func TestALightFadesToBlack(t *testing.T) {
	s, sun := shot{world: &scene.Scene{}, camera: fromFront}, scene.Sun(vec3{0, 0, -1}, 3)
	place(s.world, matte(grey(1)), card(2, 2), 0, 0, 0)
	id := s.world.Add(sun)
	white := s.at(s.draw(t), vec3{})
	for _, level := range []float32{0.5, 0} {
		sun.Light.Color = grey(level)
		check(t, s.world.Set(id, sun))
		near(t, "the card", s.at(s.draw(t), vec3{}), white.Mul(level), 0.02)
	}
}

func TestLightsPastTheLimitAreReportedOnce(t *testing.T) {
	var log strings.Builder
	defer func(was *slog.Logger) { shared.device.Log = was }(shared.device.Log)
	shared.device.Log = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelWarn}))
	s := shot{world: &scene.Scene{}, camera: fromFront, settings: plain("shadows=off"), frames: 3}
	var last scene.NodeID
	for range spirv.MaxLights + 1 {
		last = s.world.Add(lamp(vec3{}, 1))
	}
	if got := s.play(t).Warnings; len(got) != 1 || !strings.Contains(got[0], "lights") || strings.Count(log.String(), got[0]) != 1 {
		t.Errorf("the warnings are %q, and the log has %q", got, log.String())
	}
	check(t, s.world.Remove(last))
	if got := s.play(t).Warnings; got != nil {
		t.Errorf("at the limit, the warnings are %q", got)
	}
}

func TestTheDefaultHairStaysDarkUnderAStrongLight(t *testing.T) {
	m := matte(vec3{0.03, 0.02, 0.01})
	m.Hair = scene.NewHair()
	// White paper reflects 0.32 for each lux.
	if peak := strandsLitFrom(t, m, -10, false); peak[2] > 0.05 || peak[2] < 0.015 {
		t.Errorf("at its highlight, dark hair reflects %v for each lux", peak)
	}
}

func TestATransformTurnsANormalMapsFrame(t *testing.T) {
	s := shot{world: &scene.Scene{}, camera: fromFront, view: "normal"}
	leaning := painted(1, func(int, int) color.NRGBA { return color.NRGBA{204, 128, 230, 255} }) // 0.6 toward +U.
	transforms := []mgl32.Mat3{mgl32.HomogRotate2D(mgl32.DegToRad(90)), mgl32.HomogRotate2D(3), mgl32.Scale2D(-1, 1), mgl32.Scale2D(2, -1).Mul3(mgl32.HomogRotate2D(1))}
	for i, transform := range transforms { // Above, the map has the transform. Below, the coordinates do.
		turned, plain, baked := matte(grey(1)), matte(grey(1)), card(1, 1)
		turned.NormalMap, plain.NormalMap = scene.Map{Image: leaning, Transform: transform}, scene.Map{Image: leaning}
		for k, uv := range baked.UV[0] {
			baked.UV[0][k] = transform.Mul3x1(uv.Vec3(1)).Vec2()
		}
		baked.Tangents = nil
		place(s.world, turned, card(1, 1), 2*float32(i)-3, 1, 0)
		place(s.world, plain, baked, 2*float32(i)-3, -1, 0)
	}
	m := s.draw(t)
	for i := range transforms {
		if got, want := s.at(m, vec3{2*float32(i) - 3, 1, 0}), s.at(m, vec3{2*float32(i) - 3, -1, 0}); got.Sub(want).Len() > 0.01 {
			t.Errorf("with transform %d, the normal is %v, want %v", i, got, want)
		}
	}
	if mirrored := s.at(m, vec3{1, 1, 0}); mirrored.Sub(vec3{-0.6, 0, 0.8}).Len() > 0.01 {
		t.Errorf("mirrored, the normal is %v", mirrored)
	}
}
