package engine

import (
	"image"
	"slices"
	"testing"

	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

func TestWhatShowsThroughAGapOfOnePixelIsNotCulled(t *testing.T) {
	slow.Test(t)
	eachGeometry(t, func(t *testing.T, geometry string) {
		for _, size := range []image.Point{{101, 57}, {65, 33}, {31, 47}} {
			for _, gap := range []image.Point{{}, size.Div(2), {size.X - 1, 9}, {16, size.Y - 1}, size.Sub(image.Pt(1, 1))} {
				world := uniform(1)
				cover := func(r image.Rectangle, z float32) { // A metre is a pixel.
					if middle := r.Min.Add(r.Max).Sub(size); !r.Empty() {
						place(world, nil, card(float32(r.Dx()), float32(r.Dy())), float32(middle.X)/2, -float32(middle.Y)/2, z)
					}
				}
				cover(image.Rect(0, 0, gap.X, size.Y), 0)
				cover(image.Rect(gap.X+1, 0, size.X, size.Y), 0)
				cover(image.Rect(gap.X, 0, gap.X+1, gap.Y), 0)
				cover(image.Rect(gap.X, gap.Y+1, gap.X+1, size.Y), 0)
				s := shot{world: world, camera: scene.Camera{Eye: vec3{0, 0, 10}, OrthoHeight: float32(size.Y)}, width: size.X, height: size.Y, view: "depth", frames: 3}
				s.settings, s.before = plain(geometry), func(frame int, _ *shot) {
					if frame == 1 { // New to the frame, so that only the test against depth can let them in.
						cover(image.Rect(gap.X-2, gap.Y-2, gap.X+3, gap.Y+3), -5)
						cover(image.Rect(6, 24, 8, 26), -5)
					}
				}
				stats := s.play(t)
				if depth := must(shared.Linear()).At(gap.X, gap.Y)[0]; !(depth > 14.9 && depth < 15.1) || stats.Occluded != 1 {
					t.Errorf("at %v in %v, the depth is %v, want 15; %d are occluded, want the other one", gap, size, depth, stats.Occluded)
				}
			}
		}
	})
}

func TestNothingPopsInAfterAnUnannouncedTeleport(t *testing.T) {
	slow.Test(t)
	eachGeometry(t, func(t *testing.T, geometry string) {
		s, _, _ := walled()
		behind := scene.Camera{Eye: vec3{0, 0, -1}, Target: vec3{0, 0, -5}}
		s.view, s.frames, s.settings = "depth", 3, plain(geometry, "camera-rotation-threshold=180 camera-translation-threshold=1000")
		s.before = func(frame int, s *shot) {
			if frame == 2 {
				s.camera = behind
			}
		}
		stats, got := s.play(t), must(shared.Linear())
		s.camera, s.frames, s.before, s.debug.Unculled = behind, 1, nil, true
		if want := s.draw(t); stats.OcclusionReset != "" || !slices.Equal(got.Pix, want.Pix) || slices.Max(want.Pix) == slices.Min(want.Pix) {
			t.Errorf("the first frame there lacks something, or shows nothing; the history was dropped for %q", stats.OcclusionReset)
		}
	})
}
