package engine

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/scene"
)

// edgeWidth returns the width of the straight ramp from 0 to 1 that has as much grey in it as
// the middle row has between two columns.
func edgeWidth(m *hdr.Image, left, right int) (width float32) {
	for x := left; x < right; x++ {
		c := m.At(x, m.Height/2)[0]
		width += 6 * c * (1 - c)
	}
	return width
}

func TestMotionBlurIsAsLongAsTheShutterIsOpen(t *testing.T) {
	atEachScale(t, func(t *testing.T, scale string) {
		s := shot{world: &scene.Scene{}, camera: fromFront, frames: 2}
		mover := place(s.world, glowing(grey(1)), card(2, 2), 0, 0, 0)
		place(s.world, glowing(grey(1)), card(1, 1), 3, 0, 0)
		s.before = func(frame int, _ *shot) { check(t, s.world.Move(mover, mgl32.Translate3D(1.5*float32(frame-1), 0, 0))) }
		sharp, blurred := s.using(plain(scale)).draw(t), s.using(plain(scale, "motion-blur=0.5")).draw(t)
		for _, left := range []int{36, 68} { // It moves 24 pixels in a frame.
			if got := edgeWidth(blurred, left, left+24); mgl32.Abs(got-12) > 2.5 || edgeWidth(sharp, left, left+24) > 3 {
				t.Errorf("the edge near column %d is %v pixels wide, want 12", left+12, got)
			}
		}
		near(t, "the still card's edge", blurred.At(104, 36), sharp.At(104, 36), 0)
		near(t, "the light in the row", grey(float32(mean(blurred))), grey(float32(mean(sharp))), 0.05)
	})
}

func TestDepthOfFieldFollowsAThinLens(t *testing.T) {
	// A 100 mm lens at f/1 focused at 2.1 m has a circle of 5 mm at infinity: 15 of 72 pixels.
	// At 4.2 m it has half of that, and so it has at 1.4 m. A disc's edge holds the grey of a ramp 0.86 as wide.
	camera := scene.Camera{FieldOfView: 13.686, FStop: 1, FocusDistance: 2.1}
	for distance, circle := range map[float32]float32{2.1: 0, 4.2: 7.5, 1.4: 7.5, 500: 15} {
		s := shot{world: &scene.Scene{}, camera: camera, settings: plain("depth-of-field=on")}
		place(s.world, glowing(grey(1)), card(999, 999), 499.5, 0, -distance)
		place(s.world, matte(vec3{}), card(999, 999), -499.5, 0, -distance)
		if got := edgeWidth(s.draw(t), 40, 88); mgl32.Abs(got-0.86*circle) > 0.1*circle+0.1 {
			t.Errorf("at %v m the edge is %v pixels wide, want %v", distance, got, 0.86*circle)
		}
		if got := edgeWidth(s.using(plain()).draw(t), 40, 88); got != 0 {
			t.Errorf("with it off, the edge is %v pixels wide", got)
		}
	}
}

func TestOnlyABrightLightLeavesAGhostAcrossTheScreen(t *testing.T) {
	for radiance, ghost := range map[float32]bool{500: true, 2: false} {
		s := shot{world: &scene.Scene{}, camera: fromFront, settings: plain("lens-flare=1")}
		place(s.world, glowing(grey(radiance)), card(0.5, 0.5), 2, 1, 0)
		m := s.draw(t)
		if got := s.at(m, vec3{-2, -1, 0})[0]; (got > 0.01) != ghost || s.at(m, vec3{-2, 1.5, 0})[0] != 0 {
			t.Errorf("a light of %v leaves %v opposite it", radiance, got)
		}
	}
}

func TestABrightWindowLeavesNoGhost(t *testing.T) {
	for _, side := range []float32{1.2, 2} {
		s := shot{world: &scene.Scene{}, camera: fromFront}
		place(s.world, glowing(grey(200)), card(side, side), 2, 1, 0)
		if _, largest := difference(s.draw(t), s.using(plain("lens-flare=1")).draw(t)); largest != 0 {
			t.Errorf("a window of %v m leaves a ghost of %v", side, largest)
		}
	}
}

func TestALensFocusesOnASolidOfGlassButLooksThroughAPane(t *testing.T) {
	camera := scene.Camera{FieldOfView: 13.686, FStop: 1, FocusDistance: 2.1}
	for thickness, sharp := range map[float32]bool{0.01: true, 0: false} {
		s := shot{world: &scene.Scene{}, camera: camera, settings: plain("depth-of-field=on")}
		m := glass(thickness)
		m.Emissive = grey(1)
		place(s.world, m, card(2, 2), 1, 0, -2.1)
		if got := edgeWidth(s.draw(t), 40, 88); (got < 1) != sharp {
			t.Errorf("with a thickness of %v, the glass's edge is %v pixels wide", thickness, got)
		}
	}
}
