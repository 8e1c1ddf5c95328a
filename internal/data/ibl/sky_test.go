package ibl

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/hdr"

	"github.com/keel/keel/internal/test/panoramatest"
)

func meanAboveHorizon(m *hdr.Image) (mean mgl64.Vec3) {
	for y := range m.Height / 2 {
		for x := range m.Width {
			_, solidAngle := panoramatest.Texel(m, x, y)
			mean = mean.Add(panoramatest.Widen(m.At(x, y)).Mul(solidAngle / (2 * math.Pi)))
		}
	}
	return mean
}

func TestDaySkyIsMildAndHasNoSun(t *testing.T) {
	for _, toSun := range [][3]float32{{0, 1, 0}, {3, 4, 1}, {-0.8, 0.45, 0.3}} {
		m := Sky(toSun)
		mean := meanAboveHorizon(m)
		if luminance := mean.Dot(mgl64.Vec3{0.2126, 0.7152, 0.0722}); !(math.Abs(luminance-0.8) < 0.1) {
			t.Errorf("sun at %v: mean luminance %.2f, want about 0.8", toSun, luminance)
		}
		if blueness := mean[2] / mean[0]; blueness < 1.2 || blueness > 1.8 {
			t.Errorf("sun at %v: %.2f times as much blue as red", toSun, blueness)
		}
		if peak := slices.Max(m.Pix); peak > 5 {
			t.Errorf("sun at %v: a peak of %.1f would double the sun's highlight", toSun, peak)
		}
	}
}

func TestLowSunWarmsItsSideOfTheSky(t *testing.T) {
	m := Sky([3]float32{1, 0.05, 0})
	y := m.Height/2 - 5
	toward, away := m.At(3*m.Width/4, y), m.At(m.Width/4, y)
	if toward[0] < 2*toward[2] || toward[0] < 2*away[0] {
		t.Errorf("the horizon is %v towards the sun and %v away from it", toward, away)
	}
}

func TestSkyIsLitForAnySun(t *testing.T) {
	for _, toSun := range [][3]float32{{}, {0, -1, 0}, {float32(math.NaN()), 1, 0}, {float32(math.Inf(1)), 0, 0}, {1e-30, 0, 0}} {
		if pix := Sky(toSun).Pix; !(slices.Min(pix) > 0 && slices.Max(pix) < 5) {
			t.Errorf("sun at %v: values run from %g to %g", toSun, slices.Min(pix), slices.Max(pix))
		}
	}
}
