package grading

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/colorspace"
	"github.com/keel/keel/settings"
)

func TestLogEncodingsHaveTheirMakersValues(t *testing.T) {
	for encoding, want := range map[hdr.Encoding]struct {
		black, grey float64
		red         mgl64.Vec3 // The first row of the matrix to BT.709.
	}{
		hdr.ACEScct:             {0.072906, 0.413588, mgl64.Vec3{1.70505, -0.62179, -0.08326}},
		hdr.DaVinciIntermediate: {0, 0.336043, mgl64.Vec3{1.89861, -0.79218, -0.10644}},
		hdr.LogC3:               {0.092809, 0.391007, mgl64.Vec3{1.617523, -0.537287, -0.080237}},
		hdr.LogC4:               {95.0 / 1023, 0.278396, mgl64.Vec3{1.893123, -0.780882, -0.112242}},
		hdr.SLog3:               {95.0 / 1023, 420.0 / 1023, mgl64.Vec3{1.626947, -0.540139, -0.086809}},
		hdr.VLog:                {0.125, 0.423311, mgl64.Vec3{1.806576, -0.695697, -0.110879}},
		hdr.Log3G10:             {0.091551, 1.0 / 3, mgl64.Vec3{1.98188, -0.900388, -0.08154}},
		hdr.Cineon:              {95.0 / 1023, 0.457320, mgl64.Vec3{1, 0, 0}},
	} {
		l := &logs[encoding]
		black, grey, red := l.Encode(0), l.Encode(0.18), l.Primaries.To(colorspace.BT709).Row(0)
		if math.Abs(black-want.black) > 2e-6 || math.Abs(grey-want.grey) > 2e-6 || red.Sub(want.red).Len() > 2e-4 {
			t.Errorf("encoding %d has %v, %v and %v, want %v", encoding, black, grey, red, want)
		}
	}
}

func TestTheRoleAndTheWhiteOfALUT(t *testing.T) {
	line := func(input hdr.Encoding, end float32) *hdr.LUT {
		return &hdr.LUT{Input: input, Curve: hdr.Table{Size: 2, Max: [3]float32{end, end, end}, Values: [][3]float32{{}, {0.9, 0.9, 0.9}}}}
	}
	for _, c := range []struct {
		lut         *hdr.LUT
		name, value string
		role        Role
		white       float64
	}{
		{nil, "lut-input", "slog3", NoLUT, 1},
		{&hdr.LUT{Input: hdr.SLog3}, "gain", "0.5,0.8,0.2", NoLUT, 0.8},
		{line(hdr.UnknownEncoding, 0.6), "gamma", "0.5", AfterToneMap, 0.81},
		{line(hdr.UnknownEncoding, 0.6), "lut-input", "logc3", InsteadOfToneMap, 0.9},
		{line(hdr.SLog3, 0.6), "lut-input", "srgb", AfterToneMap, 0.9},
		{line(hdr.SLog3, 0.6), "lut-output", "log", BeforeToneMap, 1},
		{line(hdr.SLog3, 1), "gain", "2", BeforeToneMap, 1},
		{line(hdr.SLog3, 1), "lut-output", "display", InsteadOfToneMap, 0.9},
	} {
		s, summary := settings.Campaign(), Summarize(c.lut)
		if err := s.Set(c.name, c.value); err != nil {
			t.Fatal(err)
		}
		if role, _ := summary.Role(&s); role != c.role || math.Abs(summary.White(&s)-c.white) > 1e-6 {
			t.Errorf("%+v: the role is %d, and white %v", c, role, summary.White(&s))
		}
	}
}
