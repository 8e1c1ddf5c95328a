package hdr

import (
	"math"
	"testing"
)

func near(got, want [3]float64, tolerance float64) bool {
	return math.Abs(got[0]-want[0]) <= tolerance && math.Abs(got[1]-want[1]) <= tolerance && math.Abs(got[2]-want[2]) <= tolerance
}

func gray(v float64) [3]float64 { return [3]float64{v, v, v} }

func TestPQ(t *testing.T) {
	for nits, want := range map[float64]float64{
		0: 7.31e-7, 0.005: 0.015076, 0.1: 0.062337, 1: 0.149946, 10: 0.299699, 80: 0.485857,
		100: 0.508078, 203: 0.580689, 400: 0.652579, 1000: 0.751827, 4000: 0.902572, 10000: 1,
	} {
		if got := EncodePQ(nits); !(math.Abs(got-want) < 1e-6) {
			t.Errorf("EncodePQ(%g) = %.7f, want %g", nits, got, want)
		}
		if got := DecodePQ(EncodePQ(nits)); !(math.Abs(got-nits) < 1e-7) {
			t.Errorf("DecodePQ(EncodePQ(%g)) = %g", nits, got)
		}
	}
	if EncodePQ(-1) != EncodePQ(0) || EncodePQ(math.NaN()) != EncodePQ(0) || EncodePQ(math.Inf(1)) != 1 || DecodePQ(-1) != 0 || DecodePQ(2) != 10000 {
		t.Error("input that is out of range is not clamped")
	}
}

func TestSRGB(t *testing.T) {
	for linear, encoded := range map[float64]float64{0: 0, 0.001: 0.01292, 0.18: 0.461356, 0.5: 0.735357, 1: 1} {
		if got := EncodeSRGB(linear); !(math.Abs(got-encoded) < 1e-6) {
			t.Errorf("EncodeSRGB(%g) = %g, want %g", linear, got, encoded)
		}
		if got := DecodeSRGB(encoded); !(math.Abs(got-linear) < 1e-6) {
			t.Errorf("DecodeSRGB(%g) = %g, want %g", encoded, got, linear)
		}
	}
}
