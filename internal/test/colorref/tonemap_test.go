package colorref

import (
	"math"
	"testing"

	"github.com/keel/keel/hdr"
)

func TestToneMapValues(t *testing.T) {
	for _, c := range []struct {
		curve     hdr.ToneMap
		in, want  [3]float64
		tolerance float64
	}{
		{hdr.ACES, gray(0.18 * 0.6), gray(0.1056), 1e-4},
		{hdr.AgX, gray(0.18), gray(0.2145), 1e-4},
		{hdr.PBRNeutral, [3]float64{0.5, 0.3, 0.05}, [3]float64{0.465625, 0.265625, 0.015625}, 1e-6},
		{hdr.PBRNeutral, gray(1), gray(0.869091), 1e-6},
		{hdr.PBRNeutral, [3]float64{4, 1, 0.25}, [3]float64{0.983256, 0.468299, 0.339560}, 1e-6},
	} {
		if got := toneMap(c.curve, c.in); !near(got, c.want, c.tolerance) {
			t.Errorf("curve %d takes %v to %v, want %v", c.curve, c.in, got, c.want)
		}
	}
}

func TestToneMapRange(t *testing.T) {
	for _, curve := range []hdr.ToneMap{hdr.ACES, hdr.AgX, hdr.PBRNeutral} {
		for _, v := range []float64{0, -1, math.NaN()} {
			if got := toneMap(curve, gray(v)); got != gray(0) {
				t.Errorf("curve %d takes %g to %v, want black", curve, v, got)
			}
		}
		if got := toneMap(curve, gray(math.Inf(1))); !near(got, gray(1), 0.01) {
			t.Errorf("curve %d takes infinity to %v, want white", curve, got)
		}
		for v := 1e-4; v < 1e4; v *= 2 {
			if got := toneMap(curve, [3]float64{0, v, 0}); !near(got, gray(0.5), 0.5) {
				t.Errorf("curve %d takes a green of %g to %v", curve, v, got)
			}
		}
	}
}
