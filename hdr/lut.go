package hdr

import (
	"errors"
	"fmt"

	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/base/vecmath"
)

// LUT is a colour grade. A nil or zero LUT changes nothing.
type LUT struct {
	// Input is what it takes, unless the setting lut-input says otherwise. A LUT that takes sRGB gives
	// sRGB, and follows the tone map. One that takes log either gives sRGB, in the tone map's place, or
	// gives the same log, before the tone map: see [LUT.AddsDisplayContrast].
	Input Encoding
	// Curve maps each channel alone, and applies first. It has Size values.
	Curve Table
	// Cube maps whole colours. It has Size³ values, with red running fastest and blue slowest.
	Cube Table
}

// Table is a function of colour, sampled at even steps. The zero Table changes nothing.
type Table struct {
	// Size is the number of samples along an axis: 2 to 65536 in a curve, and 2 to 160 in a cube.
	Size int
	// Min and Max are the inputs of the first and the last sample. Inputs are clamped to them.
	Min, Max [3]float32
	// Values may lie outside 0 to 1.
	Values [][3]float32
}

// Validate reports an unknown input, or a table that has the wrong number of values, an empty domain, or a number
// that is not finite. What [LoadCube] returns is valid.
func (l *LUT) Validate() error {
	if l == nil {
		return nil
	}
	if l.Input < UnknownEncoding || l.Input > Cineon {
		return fmt.Errorf("the grade's input %d is no encoding", l.Input)
	}
	if err := l.Curve.validate(limits.CurveSize, l.Curve.Size); err != nil {
		return fmt.Errorf("the grade's curve %w", err)
	}
	if err := l.Cube.validate(limits.CubeSize, l.Cube.Size*l.Cube.Size*l.Cube.Size); err != nil {
		return fmt.Errorf("the grade's cube %w", err)
	}
	return nil
}

func (t *Table) validate(largest, count int) error {
	switch {
	case t.Size == 0 && len(t.Values) == 0:
		return nil
	case t.Size < 2 || t.Size > largest:
		return fmt.Errorf("has a size of %d, and takes 2 to %d", t.Size, largest)
	case len(t.Values) != count:
		return fmt.Errorf("has %d values, and its size calls for %d", len(t.Values), count)
	case !t.hasDomain():
		return fmt.Errorf("has the empty domain %v to %v", t.Min, t.Max)
	}
	for _, v := range t.Values {
		if !vecmath.Finite(v[0]) || !vecmath.Finite(v[1]) || !vecmath.Finite(v[2]) {
			return errors.New("has a value that is not finite")
		}
	}
	return nil
}

func (t *Table) hasDomain() bool {
	for i := range 3 {
		if span := t.Max[i] - t.Min[i]; span < 1e-6 || !vecmath.Finite(span) {
			return false
		}
	}
	return true
}

// Apply grades an encoded colour: linearly along the curve, then tetrahedrally in the cube.
// It does not clamp the result. The LUT must be valid.
func (l *LUT) Apply(rgb [3]float64) [3]float64 {
	if l == nil {
		return rgb
	}
	if l.Curve.Size > 0 {
		rgb = l.Curve.linear(rgb)
	}
	if l.Cube.Size > 0 {
		rgb = l.Cube.tetrahedral(rgb)
	}
	return rgb
}

// locate returns, for each channel, the sample below it and how far it is toward the next.
func (t *Table) locate(rgb [3]float64) (cell [3]int, within [3]float64) {
	for i, v := range rgb {
		at := vecmath.Clamp((v-float64(t.Min[i]))/float64(t.Max[i]-t.Min[i]), 0, 1) * float64(t.Size-1)
		cell[i] = min(int(at), t.Size-2)
		within[i] = at - float64(cell[i])
	}
	return cell, within
}

func (t *Table) linear(rgb [3]float64) [3]float64 {
	cell, within := t.locate(rgb)
	for i, w := range within {
		rgb[i] = (1-w)*float64(t.Values[cell[i]][i]) + w*float64(t.Values[cell[i]+1][i])
	}
	return rgb
}

// tetrahedral walks from a cell's darkest corner to its brightest, along the axis with the
// largest fraction first. Greys thus read only the grey diagonal.
func (t *Table) tetrahedral(rgb [3]float64) (sum [3]float64) {
	cell, within := t.locate(rgb)
	strides := [3]int{1, t.Size, t.Size * t.Size}
	for _, i := range [...]int{0, 1, 0} {
		if within[i] < within[i+1] {
			within[i], within[i+1], strides[i], strides[i+1] = within[i+1], within[i], strides[i+1], strides[i]
		}
	}
	corner := cell[0] + t.Size*(cell[1]+t.Size*cell[2])
	steps := [4]int{0, strides[0], strides[1], strides[2]}
	for i, weight := range [4]float64{1 - within[0], within[0] - within[1], within[1] - within[2], within[2]} {
		corner += steps[i]
		for channel, v := range t.Values[corner] {
			sum[channel] += weight * float64(v)
		}
	}
	return sum
}
