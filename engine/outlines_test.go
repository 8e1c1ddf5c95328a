package engine

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// ringOf returns the area of all that is red, in pixels, and its centre.
func ringOf(m *image.RGBA) (area, x, y float64) {
	for i := 0; i < len(m.Pix); i += 4 {
		red := float64(m.Pix[i]) / 255
		area, x, y = area+red, x+red*(float64(i/4%m.Rect.Dx())+0.5), y+red*(float64(i/4/m.Rect.Dx())+0.5)
	}
	return area, x / area, y / area
}

func TestAnOutlineIsSteadyAndFollowsItsNode(t *testing.T) {
	slow.Test(t)
	eachGeometry(t, func(t *testing.T, geometry string) {
		s := shot{world: uniform(0), camera: fromFront, outputs: SDR, frames: 44}
		ball := place(s.world, matte(vec3{}), meshgen.Sphere(1, 32), 0, 0, 0)
		appearance := scene.Appearance{Outline: color.NRGBA{255, 0, 0, 255}}
		if geometry == "compute" {
			appearance.Material = glass(0)
		}
		check(t, s.world.SetAppearance(ball, appearance))
		var last *image.RGBA
		offset := func(frame int) float64 { return 2.3 * float64(max(frame-36, 0)) } // In pixels.
		s.before = func(frame int, drawn *shot) {
			drawn.settings = plain(geometry, "taa=on dither=off", [...]string{"scale=0.7", "scale=0.85", "scale=1"}[frame%3])
			if frame > 36 {
				check(t, s.world.Move(ball, mgl32.Translate3D(float32(offset(frame))/16, 0, 0)))
			}
		}
		s.after = func(frame int) {
			now := must(shared.SDR())
			// The ball has a radius of 16 pixels, and the line a width of 1.5.
			if area, x, y := ringOf(now); frame > 16 && !(math.Abs(area/(math.Pi*(17.5*17.5-16*16))-1) < 0.15 && math.Hypot(x-64-offset(frame), y-36) < 0.4) {
				t.Errorf("in frame %d the line has an area of %.0f, around %.2f, %.2f", frame, area, x, y)
			}
			for i := 0; frame > 24 && frame <= 36 && i < len(now.Pix); i += 4 {
				if d := int(now.Pix[i]) - int(last.Pix[i]); max(d, -d) > 32 {
					t.Fatalf("in frame %d a still line flickers by %d", frame, d)
				}
			}
			last = now
		}
		s.play(t)
		check(t, s.world.Remove(ball))
		oneMoreFrame(t, s.world, s.camera, step)
		if area, _, _ := ringOf(must(shared.SDR())); area != 0 {
			t.Errorf("%g pixels of the line outlast the node", area)
		}
	})
}
