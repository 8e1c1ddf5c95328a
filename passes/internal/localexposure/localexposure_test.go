package localexposure

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/settings"
)

const width, height = 96, 48

// newEffect returns a function that draws some frames of a picture, given in stops over middle grey
// for each column, and returns the last in the same way.
func newEffect(t *testing.T, strength float32) func(frames int, stops func(x int) float64) func(x int) float64 {
	s := settings.Neutral()
	s.LocalExposure = strength
	f := rendertest.NewFeature(t, s, width, height, func(b *frame.Builder, in rendertest.Inputs) graph.Image {
		return Add(b, in.Picture, b.Common.LastExposure).Color
	})
	return func(frames int, stops func(x int) float64) func(x int) float64 {
		var m rendertest.Image
		for range frames {
			m = f.Draw(rendertest.Shot{Picture: func(x, _ int) mgl32.Vec3 { return mgl32.Vec3{0.18, 0.18, 0.18}.Mul(float32(math.Exp2(stops(x)))) }})
		}
		return func(x int) float64 { return math.Log2(m.Red(x, height/2) / 0.18) }
	}
}

func halves(left, right float64) func(int) float64 {
	return func(x int) float64 { return [...]float64{left, right}[2*x/width] }
}

func TestRegionsMoveTowardGreyWithNoHalo(t *testing.T) {
	got := newEffect(t, 0.5)(1, halves(-4, 5))
	for x := range width {
		if want := halves(-2, 2.5)(x); !rendertest.Near(got(x), want, 0.02) {
			t.Errorf("column %d is at %.2f stops; want %.2f", x, got(x), want)
		}
	}
}

// Stripes half a stop apart would be a quarter of one apart under a curve of the same strength.
func TestDetailIsKept(t *testing.T) {
	got := newEffect(t, 0.5)(1, func(x int) float64 { return 4 + float64(x%2)/2 })
	if contrast := got(width/2+1) - got(width/2); !rendertest.Near(contrast, 0.5, 0.03) {
		t.Errorf("the stripes are %.2f stops apart", contrast)
	}
}

func TestItAdaptsWithItsTimeConstant(t *testing.T) {
	draw := newEffect(t, 1)
	draw(1, halves(2, 2))
	got := draw(adaptationSeconds*60, halves(3, 3))
	// It reads the slices at 2.5 and 3.5 stops, where 1/e of the old level's weight is left.
	old, fresh := (math.Exp(-0.125)+math.Exp(-1.125))/math.E, 2*math.Exp(-0.125)*(1-1/math.E)
	if want := old / (old + fresh); !rendertest.Near(got(0), want, 0.02) {
		t.Errorf("%.3f stops are left; want %.3f", got(0), want)
	}
}
