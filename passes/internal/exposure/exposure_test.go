package exposure

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/settings"
)

const side = 96

// target is what the shader shows its mean at. A bin of its histogram is a quarter of a stop wide.
const target, halfBin = 0.26, 0.125

// newMeter returns a function that draws some frames of a wall with a luminance for each column,
// and returns the exposure that the last of them asks for.
func newMeter(t *testing.T, compensation float32) func(frames int, luminance func(x int) float32) float64 {
	s := settings.Neutral()
	s.AutoExposure, s.ExposureCompensation = true, compensation
	var measured func() []spirv.Exposure
	f := rendertest.NewFeature(t, s, side, 8, func(b *frame.Builder, in rendertest.Inputs) graph.Image {
		measured = rendertest.ReadBuffer[spirv.Exposure](b, Begin(b).Measure(b, in.Picture, in.Surfaces), 1)
		return graph.Image{}
	})
	exposure := float32(1)
	return func(frames int, luminance func(x int) float32) float64 {
		for range frames {
			f.Draw(rendertest.Shot{
				Surfaces: func(rendertest.Ray) rendertest.Hit { return rendertest.Matte(1, mgl32.Vec3{0, 0, 1}) },
				Picture:  func(x, _ int) mgl32.Vec3 { return mgl32.Vec3{1, 1, 1}.Mul(exposure * luminance(x)) },
			})
			exposure = measured()[0].Wanted
		}
		return float64(exposure)
	}
}

func even(luminance float32) func(int) float32 { return func(int) float32 { return luminance } }

func TestTheBrighterHalfIsShownAtTheTarget(t *testing.T) {
	for name, c := range map[string]struct {
		luminance    func(x int) float32
		compensation float32
		want         float64
	}{
		"a dim wall":  {even(0.05), 0, target / 0.05},
		"compensated": {even(3000), 2, 4 * target / 3000},
		"with a dark corner and a lamp": {func(x int) float32 {
			switch {
			case x == 0:
				return 50000
			case x > side*2/3:
				return 0.1
			}
			return 20
		}, 0, target / 20},
	} {
		if got := newMeter(t, c.compensation)(1, c.luminance); !rendertest.Near(math.Log2(got/c.want), 0, halfBin) {
			t.Errorf("%s: the exposure is %g; want %g", name, got, c.want)
		}
	}
}

func TestExposureAdaptsWithItsTimeConstant(t *testing.T) {
	meter := newMeter(t, 0)
	meter(settlingFrames, even(1))
	// The wall brightens by 6 stops. One time constant later, 1/e of them are left.
	got := math.Log2(meter(adaptationSeconds*60, even(64)) * 64 / target)
	if want := 6 / math.E; !rendertest.Near(got, want, halfBin) {
		t.Errorf("the wall is %.2f stops over the target; want %.2f", got, want)
	}
}
