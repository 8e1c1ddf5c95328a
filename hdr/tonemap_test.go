package hdr

import (
	"math"
	"testing"
)

func TestToneMapValues(t *testing.T) {
	for _, c := range []struct {
		curve     ToneMap
		in, want  [3]float64
		tolerance float64
	}{
		{ACES, gray(0.18 * 0.6), gray(0.1056), 1e-4},
		{AgX, gray(0.18), gray(0.2145), 1e-4},
		{PBRNeutral, [3]float64{0.5, 0.3, 0.05}, [3]float64{0.465625, 0.265625, 0.015625}, 1e-6},
		{PBRNeutral, gray(1), gray(0.869091), 1e-6},
		{PBRNeutral, [3]float64{4, 1, 0.25}, [3]float64{0.983256, 0.468299, 0.339560}, 1e-6},
	} {
		if got := c.curve.Apply(c.in); !near(got, c.want, c.tolerance) {
			t.Errorf("curve %d takes %v to %v, want %v", c.curve, c.in, got, c.want)
		}
	}
}

func TestToneMapRange(t *testing.T) {
	for _, curve := range []ToneMap{ACES, AgX, PBRNeutral} {
		for _, v := range []float64{0, -1, math.NaN()} {
			if got := curve.Apply(gray(v)); got != gray(0) {
				t.Errorf("curve %d takes %g to %v, want black", curve, v, got)
			}
		}
		if got := curve.Apply(gray(math.Inf(1))); !near(got, gray(1), 0.01) {
			t.Errorf("curve %d takes infinity to %v, want white", curve, got)
		}
		for v := 1e-4; v < 1e4; v *= 2 {
			if got := curve.Apply([3]float64{0, v, 0}); !near(got, gray(0.5), 0.5) {
				t.Errorf("curve %d takes a green of %g to %v", curve, v, got)
			}
		}
	}
}

func TestExpandValue(t *testing.T) {
	// The excess over the knee is 2.4²/3 = 1.92, so the gain is 1 + 4·1.92/5.92.
	const gain = 2.297297
	got := Expand([3]float64{1, 0.5, 0}, [3]float64{1, 3, 0}, 5)
	if want := [3]float64{gain, gain / 2, 0}; !near(got, want, 1e-6) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestExpandRisesToThePeak(t *testing.T) {
	for _, curve := range []ToneMap{ACES, AgX, PBRNeutral} {
		for _, headroom := range []float64{1, 1.2, 1000.0 / 203, 50} {
			previous := 0.0
			for v := 1e-3; v < 1e6; v *= 1.05 {
				ldr := curve.Apply(gray(v))
				got := Expand(ldr, gray(v), headroom)
				if !(got[1] >= previous && got[1] <= headroom) || (v <= 0.6 || headroom == 1) && got != ldr {
					t.Fatalf("curve %d, headroom %g: %g goes to %v from %v, after %g", curve, headroom, v, got, ldr, previous)
				}
				previous = got[1]
			}
			if got := Expand(gray(1), gray(math.Inf(1)), headroom); !near(got, gray(headroom), 1e-9) {
				t.Errorf("headroom %g: infinity goes to %v", headroom, got)
			}
		}
	}
}
