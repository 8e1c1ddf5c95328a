package lens

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

const side, brightness = 64, 100

func newLens(t *testing.T, depthOfField bool, shutter float32) *rendertest.Feature {
	s := settings.Neutral()
	s.DepthOfField, s.MotionBlur = depthOfField, shutter
	return rendertest.NewFeature(t, s, side, side, func(b *frame.Builder, in rendertest.Inputs) graph.Image {
		return Add(b, in.Picture, in.Surfaces).Color
	})
}

func wallAt(distance float32) func(rendertest.Ray) rendertest.Hit {
	return func(rendertest.Ray) rendertest.Hit { return rendertest.Matte(distance, mgl32.Vec3{0, 0, 1}) }
}

// impulse has one bright pixel, in the middle.
func impulse(x, y int) mgl32.Vec3 {
	return mgl32.Vec3{brightness * float32(frame.Bit(x == side/2 && y == side/2))}
}

func checkers(x, y int) mgl32.Vec3 { return mgl32.Vec3{float32((x + y) % 2), float32(x), float32(y)} }

// spreadOf returns the share of the impulse's light that a picture has, and the mean square of its
// distance from the middle along each axis.
func spreadOf(m rendertest.Image) (energy, across, down float64) {
	for i, p := range m.Pix {
		light, x, y := float64(p[0]), float64(i%side-side/2), float64(i/side-side/2)
		energy, across, down = energy+light, across+light*x*x, down+light*y*y
	}
	return energy / brightness, across / energy, down / energy
}

func TestAPointBlursToTheThinLensCircleOfConfusion(t *testing.T) {
	f := newLens(t, true, 0)
	for _, c := range []struct{ focalLength, fStop, focus, distance float64 }{
		{0.135, 1.4, 2, 3},
		{0.135, 1.4, 2, 1.5},
		{0.135, 1.4, 2, 1.2},
		{0.135, 2.8, 2, 1e4},
		{0.085, 1.2, 1, 4},
		{0.05, 1.4, 0.3, 0.5},
	} {
		camera := scene.Camera{FieldOfView: float32(2 * math.Atan(0.012/c.focalLength) * 180 / math.Pi), FStop: float32(c.fStop), FocusDistance: float32(c.focus)}
		aperture, magnification := c.focalLength/c.fStop, c.focalLength/(c.focus-c.focalLength)
		want := aperture * magnification * math.Abs(c.distance-c.focus) / c.distance / 0.024 * side

		energy, across, down := spreadOf(f.Draw(rendertest.Shot{Camera: camera, Surfaces: wallAt(float32(c.distance)), Picture: impulse}))
		// Along one axis, a disc's mean square is that of a quarter of its diameter.
		wide, high := 4*math.Sqrt(across), 4*math.Sqrt(down)
		if !rendertest.Near(wide, want, 0.08*want) || !rendertest.Near(high, want, 0.08*want) || !rendertest.Near(energy, 1, 0.02) {
			t.Errorf("%+v: the circle is %.2f by %.2f pixels, with %.3f of the light; want %.2f, with all", c, wide, high, energy, want)
		}
	}
}

func TestWhatIsInFocusIsUnchanged(t *testing.T) {
	f := newLens(t, true, 0.5)
	for name, shot := range map[string]rendertest.Shot{
		"at the focus distance": {Camera: scene.Camera{FieldOfView: 10, FStop: 1.4, FocusDistance: 2}, Surfaces: wallAt(2)},
		"at the target":         {Camera: scene.Camera{FieldOfView: 10, FStop: 1.4, Target: mgl32.Vec3{0, 0, -3}}, Surfaces: wallAt(3)},
		"with no f-stop":        {Camera: scene.Camera{FieldOfView: 10, FocusDistance: 2}, Surfaces: wallAt(9)},
		"orthographic":          {Camera: scene.Camera{OrthoHeight: 1, FStop: 1.4, FocusDistance: 2}, Surfaces: wallAt(9)},
		"before a blurred wall": {Camera: scene.Camera{FieldOfView: 10, FStop: 1.4, FocusDistance: 2}, Surfaces: func(r rendertest.Ray) rendertest.Hit {
			return wallAt(float32(2 + 5*frame.Bit(r.Y >= side/2)))(r)
		}},
	} {
		shot.Picture, shot.Camera.Cut = checkers, true
		for i, got := range f.Draw(shot).Pix[:side*side/2] {
			if want := checkers(i%side, i/side); got.Vec3() != want {
				t.Errorf("%s: pixel %d, %d is %v; want %v", name, i%side, i/side, got.Vec3(), want)
				break
			}
		}
	}
}

func TestAStreakIsAsLongAsTheMotionWhileTheShutterIsOpen(t *testing.T) {
	const shutter, pixels = 0.5, 24
	f := newLens(t, false, shutter)
	// A bar, since each pixel of a streak has noise of its own. The wall is a pixel to the metre.
	shot := rendertest.Shot{
		Camera: scene.Camera{Target: mgl32.Vec3{0, 0, -1}, FieldOfView: 90}, Surfaces: wallAt(side / 2),
		Picture: func(x, _ int) mgl32.Vec3 { return impulse(x, side/2).Mul(1.0 / side) },
	}
	f.Draw(shot)
	shot.Camera.Eye[0], shot.Camera.Target[0] = pixels, pixels
	// A streak's mean square is a twelfth of that of its length.
	energy, across, _ := spreadOf(f.Draw(shot))
	if got := math.Sqrt(12 * across); !rendertest.Near(got, shutter*pixels, 0.5) || !rendertest.Near(energy, 1, 0.05) {
		t.Errorf("the streak is %.2f pixels long, with %.3f of the light; want %g, with all", got, energy, shutter*pixels)
	}
	if _, across, _ = spreadOf(f.Draw(shot)); across != 0 {
		t.Errorf("the camera has stopped, and the streak is %.2f pixels long", math.Sqrt(12*across))
	}
}
