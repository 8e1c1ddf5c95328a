package engine

import (
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// Stripes two texels wide are whole in mip 1, and an even grey in mip 2.
func TestNearestMipReadsOneLevel(t *testing.T) {
	const size, pixelsPerMetre = 128, 16
	stripes := painted(size, func(x, _ int) color.NRGBA { return color.NRGBA{uint8(x / 2 % 2 * 255), 0, 0, 255} })
	contrast := func(level float64, nearestMip bool) float32 {
		m := matte(grey(1))
		m.BaseColorMap = scene.Map{Image: stripes, Sampler: scene.Sampler{NearestMin: true, NearestMip: nearestMip}}
		s, side := shot{world: &scene.Scene{}, camera: fromFront, view: "base-color"}, float32(size/math.Exp2(level)/pixelsPerMetre)
		place(s.world, m, card(side, side), 0, 0, 0)
		drawn := s.draw(t)
		low, high := float32(1), float32(0)
		for x := 54; x < 74; x++ {
			red := drawn.At(x, 36)[0]
			low, high = min(low, red), max(high, red)
		}
		return high - low
	}
	for _, c := range []struct {
		level      float64
		nearestMip bool
		want       float32
	}{{1.3, true, 1}, {1.7, true, 0}, {1.3, false, 0.7}, {1.7, false, 0.3}} {
		if got := contrast(c.level, c.nearestMip); mgl32.Abs(got-c.want) > 0.15 {
			t.Errorf("at level %v with NearestMip %v, the stripes' contrast is %v, want %v", c.level, c.nearestMip, got, c.want)
		}
	}
}
