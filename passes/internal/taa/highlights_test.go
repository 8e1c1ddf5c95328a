package taa

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/internal/test/slow"
)

const glare = 128

// sparks shows five squares before an empty sky, from a camera that has panned. Each is size pixels wide.
func sparks(pan, size float32) rendertest.Shot {
	shot := mural(pan, func(x, y float32) float32 {
		for _, at := range []mgl32.Vec2{{27.3, 3.4}, {28.1, 9.8}, {27.7, 16.1}, {27.5, 22.6}, {27.9, 28.9}} {
			if max(mgl32.Abs(x-at[0]), mgl32.Abs(y-at[1])) < size/2 {
				return glare / white
			}
		}
		return 0
	})
	wall := shot.Surfaces
	shot.Surfaces = func(r rendertest.Ray) rendertest.Hit {
		if hit := wall(r); hit.Color[0] > 0 {
			return hit
		}
		return rendertest.Hit{}
	}
	return shot
}

// energy returns the sum of a picture, and the column that it is centred on.
func energy(m rendertest.Image) (sum, column float64) {
	for i, p := range m.Pix {
		sum, column = sum+float64(p[0]), column+float64(p[0])*(float64(i%side)+0.5)
	}
	return sum, column / sum
}

func TestASmallHighlightKeepsItsEnergyAndItsPlace(t *testing.T) {
	slow.Test(t)
	const frames = 64
	f := newTAA(t)
	for _, c := range []struct {
		size, speed float32
		widths      []int
	}{{0.5, 0, []int{side}}, {0.5, 0.37, []int{side}}, {1.4, 0.37, []int{side}}, {3.5, 0.37, []int{side}}, {3.5, 0.37, []int{side / 2}}, {0.7, 0.37, []int{side, 19, 25}}} {
		var mean, flicker, last float64
		for i := range frames {
			shot := sparks(c.speed*float32(i), c.size)
			shot.Camera.Cut, shot.SceneWidth = i == 0, c.widths[i%len(c.widths)]
			sum, column := energy(f.Draw(shot))
			if sum /= float64(5 * glare * c.size * c.size); i >= frames/2 {
				mean, flicker = mean+sum/(frames/2), flicker+(sum-last)*(sum-last)/(frames/2)
				if want := 27.7 - float64(c.speed)*float64(i); !rendertest.Near(column, want, 0.4) {
					t.Fatalf("%v: in frame %d the light is at column %.2f; want %.2f", c, i, column, want)
				}
			}
			last = sum
		}
		t.Logf("%v: energy %.3f, which changes by %.3f a frame", c, mean, math.Sqrt(flicker))
		if !rendertest.Near(mean, 1, 0.1) || math.Sqrt(flicker) > 0.06 {
			t.Errorf("%v: the energy is %.3f of the true one, and changes by %.3f a frame", c, mean, math.Sqrt(flicker))
		}
	}
}

func TestAHighlightThatIsGoneLeavesNothing(t *testing.T) {
	slow.Test(t)
	f := newTAA(t)
	covered := func(pan float32) rendertest.Shot {
		shot := sparks(pan, 0)
		shot.Surfaces = func(rendertest.Ray) rendertest.Hit { return rendertest.Matte(side/4, mgl32.Vec3{0, 0, 1}) }
		return shot
	}
	dark := func(pan float32) rendertest.Shot { return sparks(pan, 0) }
	for name, c := range map[string]struct {
		size   float32
		then   func(pan float32) rendertest.Shot
		frames int
	}{"covered": {0.5, covered, 1}, "switched off": {1.2, dark, 2}, "switched off, and often missed before": {0.5, dark, 24}} {
		var sum float64
		for i := range 24 + c.frames {
			shot := sparks(0.3*float32(i), c.size)
			if shot.Camera.Cut = i == 0; i >= 24 {
				shot = c.then(0.3 * float32(i))
			}
			sum, _ = energy(f.Draw(shot))
		}
		if sum != 0 {
			t.Errorf("%s: %d frames later, light of %v is left", name, c.frames, sum)
		}
	}
}
