package colorspace

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func TestConversionsHaveThePublishedRows(t *testing.T) {
	for want, got := range map[mgl64.Vec3]mgl64.Vec3{
		{0.627404, 0.329283, 0.043313}:   BT709.To(BT2020).Row(0),
		{-0.018151, -0.100579, 1.118730}: BT2020.To(BT709).Row(2),
		{0.033194, 0.966806, 0}:          BT709.To(P3).Row(1),
	} {
		if got.Sub(want).Len() > 2e-6 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestWhiteBalanceTakesItsLightToWhite(t *testing.T) {
	// CIE's illuminants, in BT.709 with a luminance of 1.
	for _, c := range []struct {
		name           string
		kelvin, within float64
		light          mgl64.Vec3
	}{
		{"A", 2856, 0.005, mgl64.Vec3{1.8454, 0.8260, 0.2333}},
		{"D50", 5003, 0.003, mgl64.Vec3{1.1762, 0.9757, 0.7218}},
		{"D65", NeutralKelvin, 1e-12, mgl64.Vec3{1, 1, 1}},
		{"D75", 7504, 0.003, mgl64.Vec3{0.9291, 1.0064, 1.1453}},
	} {
		if got := WhiteBalance(c.kelvin, 0).Mul3x1(c.light); got.Sub(mgl64.Vec3{1, 1, 1}).Len() > c.within {
			t.Errorf("%s becomes %v", c.name, got)
		}
	}
	// Green falls to 0.7071 of the others, which leaves 0.7905 of the luminance.
	if got := WhiteBalance(NeutralKelvin, 1).Mul3x1(mgl64.Vec3{1, 1, 1}); got.Sub(mgl64.Vec3{1.265, 0.8945, 1.265}).Len() > 1e-3 {
		t.Errorf("a tint of 1 takes white to %v", got)
	}
}
