// Package grading works out what a LUT does under some settings, for the frame and for what reports on it.
package grading

import (
	"cmp"
	"math"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/settings"
)

// Role is a LUT's place on the way from a scene's light to a display's.
type Role int

// The roles.
const (
	NoLUT Role = iota
	AfterToneMap
	InsteadOfToneMap
	BeforeToneMap
)

// Summary is what there is to know of a LUT beside its tables. The zero value is that of none.
type Summary struct {
	present, steep bool
	input          hdr.Encoding
	white          [3]float64
}

// Summarize takes a valid LUT, or nil.
func Summarize(lut *hdr.LUT) Summary {
	if lut == nil || lut.Curve.Size+lut.Cube.Size == 0 {
		return Summary{}
	}
	return Summary{true, lut.AddsDisplayContrast(), lut.Input, lut.Apply([3]float64{1, 1, 1})}
}

// Role also returns the encoding of a LUT that takes log.
func (l Summary) Role(s *settings.Settings) (Role, *Log) {
	switch input := cmp.Or(s.LUTInput, l.input); {
	case !l.present:
		return NoLUT, nil
	case input <= hdr.SRGB:
		return AfterToneMap, nil
	case s.LUTOutput == settings.DisplayLUTOutput || s.LUTOutput == settings.AutoLUTOutput && l.steep:
		return InsteadOfToneMap, &logs[input]
	default:
		return BeforeToneMap, &logs[input]
	}
}

// White returns the brightest channel of the graded SDR picture's white, in sRGB from 0 to 1.
func (l Summary) White(s *settings.Settings) (brightest float64) {
	role, _ := l.Role(s)
	for i, v := range l.white {
		if v = min(max(v, 0), 1); role == NoLUT || role == BeforeToneMap {
			v = 1
		}
		v = float64(s.Gain[i])*v + float64(s.Lift[i])*(1-v)
		brightest = max(brightest, math.Pow(max(v, 0), 1/float64(s.Gamma[i])))
	}
	return min(brightest, 1)
}
