package ies

import (
	"math"
	"slices"
)

// The photometric types. C's pole is the luminaire's axis, B's lies across it, and A's is upright.
const (
	typeC = 1
	typeB = 2
	typeA = 3
)

// web is a luminaire's candela, by horizontal and then by vertical angle.
type web struct {
	kind                          float64
	vertical, horizontal, candela []float64
}

const degrees = 180 / math.Pi

// toward takes the angles of a [scene.Profile], which are those of type C.
func (w *web) toward(fromAxis, around float32) float32 {
	v, h := float64(fromAxis), float64(around)
	if w.kind == typeC {
		return w.at(v, w.folded(h))
	}
	x, y, ahead := math.Sin(v/degrees)*math.Cos(h/degrees), math.Sin(v/degrees)*math.Sin(h/degrees), math.Cos(v/degrees)
	if v, h = math.Asin(y), math.Atan2(x, ahead); w.kind == typeB {
		v, h = math.Atan2(y, ahead), math.Asin(x)
	}
	if w.horizontal[0] == 0 {
		h = math.Abs(h)
	}
	return w.at(v*degrees, h*degrees)
}

// folded applies the symmetry that the first and the last horizontal angle of type C stand for.
func (w *web) folded(h float64) float64 {
	first, last := w.horizontal[0], w.horizontal[len(w.horizontal)-1]
	switch {
	case first == last:
		return first
	case first == 0 && last == 90:
		return math.Abs(math.Remainder(h, 180))
	case last-first == 180:
		return first + math.Abs(math.Remainder(h-first, 360))
	}
	return first + math.Mod(h-first+720, 360)
}

// at is dark past the angles that were measured. Only a circle that stops short of its start is closed.
func (w *web) at(v, h float64) float32 {
	row, down, ok := between(w.vertical, v)
	column, across, within := between(w.horizontal, h)
	next := min(column+1, len(w.horizontal)-1)
	if first, last := w.horizontal[0], w.horizontal[len(w.horizontal)-1]; !within && w.kind == typeC && last-first > 180 {
		column, next, across, within = len(w.horizontal)-1, 0, (h-last)/(first+360-last), true
	}
	if !ok || !within {
		return 0
	}
	in := func(column int) float64 {
		plane := w.candela[column*len(w.vertical):][:len(w.vertical)]
		return plane[row]*(1-down) + plane[min(row+1, len(plane)-1)]*down
	}
	return float32(in(column)*(1-across) + in(next)*across)
}

// between returns the angle that x follows, and how far it is toward the next.
func between(angles []float64, x float64) (i int, share float64, within bool) {
	i, exact := slices.BinarySearch(angles, x)
	if exact || i == 0 || i == len(angles) {
		return i, 0, exact
	}
	return i - 1, (x - angles[i-1]) / (angles[i] - angles[i-1]), true
}
