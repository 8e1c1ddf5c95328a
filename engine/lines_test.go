package engine

import (
	"bytes"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

func setLines(t *testing.T, lines ...Line) {
	t.Helper()
	t.Cleanup(func() { check(t, shared.SetLines()) })
	check(t, shared.SetLines(lines...))
}

// Seen fromFront, a height of -row/16 is that many pixels below the middle.
func TestLinesAreSmoothAndHiddenByWhatIsInFront(t *testing.T) {
	world := uniform(0)
	place(world, matte(vec3{}), card(2, 4), 0, 0, 0)
	across := func(row, z, width float32, onTop bool) Line {
		return Line{From: vec3{-3, (36 - row) / 16, z}, To: vec3{3, (36 - row) / 16, z}, Color: uiRed, Width: width, OnTop: onTop}
	}
	setLines(t, across(10.5, 1, 0, false), across(20.25, -1, 0, false), across(30.5, -1, 3, true), across(40.5, 0, 0.5, false),
		across(50.5, 11, 0, true), Line{From: vec3{2, -1.5, 0}, To: vec3{2, -1.5, 0}, Color: uiGreen, Width: 6})
	nan := float32(math.NaN())
	for _, changes := range []string{"", "scale=0.5 exposure=-4", "taa=on scale=0.5"} {
		m := shot{world: world, camera: fromFront, settings: plain(changes), frames: 3, debug: debug{Poison: &nan}}.shown(t)
		wantPixels(t, changes, m, map[image.Point][3]int{
			{64, 9}: {}, {64, 10}: {255}, {64, 11}: {}, {14, 10}: {}, {16, 10}: {255}, {111, 10}: {255}, {113, 10}: {},
			{30, 19}: {64}, {30, 20}: {191}, {46, 20}: {191}, {51, 20}: {}, {76, 20}: {}, {81, 20}: {191},
			{64, 28}: {}, {64, 29}: {255}, {64, 31}: {255}, {64, 32}: {},
			{64, 40}: {128}, {64, 50}: {}, {96, 60}: {0, 255}, {94, 61}: {0, 255}, {93, 62}: {0, 0},
		})
	}
}

func TestLinesOnASurfaceShowWholeThroughTheNearPlane(t *testing.T) {
	world := uniform(0)
	place(world, matte(vec3{}), meshgen.Floor(400), 0, 0, 0)
	s := shot{world: world, camera: scene.Camera{Eye: vec3{0, 1, 0}, Target: vec3{0, 1, -1}, FieldOfView: 90}, frames: 4}
	// On the floor, and from behind the eye: x = z on the screen, from the middle to the bottom.
	lines := []Line{{From: vec3{1, 0, 1000}, To: vec3{1, 0, -150}, Color: uiRed}, {From: vec3{-1, -0.9, 50}, To: vec3{-1, -0.9, -5}, Color: uiGreen}}
	setLines(t, lines[0])
	want := map[image.Point][3]int{{62, 34}: {}, {40, 12}: {}}
	for i := 1; i < 36; i++ {
		want[image.Pt(64+i, 36+i)], want[image.Pt(65+i, 36+i)], want[image.Pt(66+i, 36+i)] = [3]int{255}, [3]int{75}, [3]int{}
	}
	alone := s.shown(t)
	wantPixels(t, "a diagonal", alone, want)
	setLines(t, lines...)
	for _, changes := range []string{"", "taa=on", "taa=on scale=0.5"} {
		if !bytes.Equal(s.using(plain(changes)).shown(t).Pix, alone.Pix) {
			t.Errorf("with %q, a line under the floor shows, or the one on it changed", changes)
		}
	}
}

func TestLinesGrowAndThenAllocateNothing(t *testing.T) {
	s := shot{world: uniform(0), camera: fromFront}
	lines := make([]Line, 5000)
	for i := range lines {
		lines[i] = Line{From: vec3{9, 0, 0}, To: vec3{9, 1, 0}}
	}
	lines[4999] = Line{Color: uiGreen, Width: 4}
	for _, n := range []int{1, 5000, 5000} {
		setLines(t, lines[:n]...)
	}
	wantPixels(t, "the last line", s.shown(t), map[image.Point][3]int{{64, 36}: {0, 255}})
	if n := testing.AllocsPerRun(3, func() { check(t, shared.SetLines(lines...)); must(shared.Render(s.world, s.camera, step)) }); n > 0 {
		t.Errorf("a frame allocates %v times", n)
	}
	for want, bad := range map[string]Line{"is not finite": {To: vec3{mgl32.InfPos}}, "line 0 is -1 pixels wide": {Width: -1}} {
		if err := shared.SetLines(bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
