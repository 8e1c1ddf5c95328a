package bloom

import (
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/settings"
)

func newBloom(t *testing.T, width, height int) *rendertest.Feature {
	s := settings.Neutral()
	s.Bloom = true
	return rendertest.NewFeature(t, s, width, height, func(b *frame.Builder, in rendertest.Inputs) graph.Image { return Add(b, in.Picture).Bloom })
}

var bright = mgl32.Vec3{1000, 200, 40}

// spot is bright in an area, and black around it.
func spot(area image.Rectangle) rendertest.Shot {
	return rendertest.Shot{Picture: func(x, y int) mgl32.Vec3 { return bright.Mul(float32(frame.Bit(image.Pt(x, y).In(area)))) }}
}

// expectEnergyKept moves one bright pixel over a square in the middle of the picture.
func expectEnergyKept(t *testing.T, width, height int, tolerance float32) {
	f := newBloom(t, width, height)
	least, most := float32(math.MaxFloat32), float32(0)
	for i := range 16 {
		x, y := width/2+i%4, height/2+i/4
		m := f.Draw(spot(image.Rect(x, y, x+1, y+1)))
		var sum mgl32.Vec3
		for _, p := range m.Pix {
			sum = sum.Add(p.Vec3())
		}
		for channel := range sum {
			share := sum[channel] / bright[channel] * float32(width*height) / float32(len(m.Pix))
			least, most = min(least, share), max(most, share)
		}
	}
	if !rendertest.Near(least, 1, tolerance) || !rendertest.Near(most, 1, tolerance) {
		t.Errorf("at %d×%d, a pixel's glow has from %.3f to %.3f of its energy", width, height, least, most)
	}
}

func TestBloomKeepsTheEnergyOfAPixelWhereverItIs(t *testing.T) { expectEnergyKept(t, 192, 128, 0.005) }

// In the middle of such a picture, the first level's texels are centred on pixels, not between them.
func TestBloomKeepsTheEnergyWhenBothSidesAreOdd(t *testing.T) { expectEnergyKept(t, 171, 135, 0.02) }

func TestAnEvenPictureStaysAsItIs(t *testing.T) {
	const width, height = 171, 135
	m := newBloom(t, width, height).Draw(spot(image.Rect(0, 0, width, height)))
	for i, p := range m.Pix {
		if !rendertest.Near(p.Vec3().Sub(bright).Len()/bright.Len(), 0, 0.002) {
			t.Fatalf("texel %d, %d is %v; want %v", i%m.Width, i/m.Width, p.Vec3(), bright)
		}
	}
}

func TestAnImpulseSpreadsEvenlyAndFadesWithDistance(t *testing.T) {
	const side = 128
	m := newBloom(t, side, side).Draw(spot(image.Rect(side/2-1, side/2-1, side/2+1, side/2+1)))
	last := m.Width - 1
	for i := range m.Pix {
		x, y := i%m.Width, i/m.Width
		for _, mirrored := range []float64{m.Red(last-x, y), m.Red(x, last-y), m.Red(y, x)} {
			if own := m.Red(x, y); !rendertest.Near(mirrored, own, 0.003*own+1e-6) {
				t.Fatalf("texel %d, %d is %g, and its mirror image is %g", x, y, own, mirrored)
			}
		}
	}
	// The smallest level's texels are 8 pixels wide, and the glow reaches past two of them.
	middle := m.Width / 2
	for x := middle + 1; x <= middle+8; x++ {
		if got, inner := m.Red(x, middle), m.Red(x-1, middle); !(got > 0 && got <= inner) {
			t.Errorf("%d texels from the middle the glow is %g, after %g", x-middle, got, inner)
		}
	}
}
