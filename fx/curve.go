package fx

import (
	"errors"
	"fmt"
	"slices"
)

// Curve is a value over a particle's life, which runs from 0 to 1.
// The zero Curve means the default of the field that holds it.
type Curve struct {
	// Values are joined by straight lines. One alone is a constant.
	Values []float32
	// Bezier makes them the control values of cubic pieces instead: four for the first piece,
	// and three for each further one.
	Bezier bool
	// At says where the pieces meet, rising from 0 to 1. Nil spaces them evenly.
	At []float32
}

// Constant returns a curve that never changes.
func Constant(value float32) Curve { return Curve{Values: []float32{value}} }

// Linear returns straight lines through evenly spaced values.
func Linear(values ...float32) Curve { return Curve{Values: values} }

// Bezier returns evenly spaced cubic pieces; see [Curve.Bezier].
func Bezier(controls ...float32) Curve { return Curve{Values: controls, Bezier: true} }

const (
	mostValues    = 64
	shortestPiece = 0.0005
)

func (c Curve) degree() int {
	if c.Bezier {
		return 3
	}
	return 1
}

func (c Curve) check(within Range) error {
	n := len(c.Values)
	switch knots := (n-1)/c.degree() + 1; {
	case n > mostValues:
		return fmt.Errorf("has %d values; it takes up to %d", n, mostValues)
	case c.Bezier && (n < 4 || n%3 != 1):
		return fmt.Errorf("has %d values; a Bézier curve takes 4, 7, 10 and so on", n)
	case len(c.At) > 0 && n < 2:
		return errors.New("is constant, and so takes no times")
	case len(c.At) > 0 && len(c.At) != knots:
		return fmt.Errorf("has %d times; its values need %d", len(c.At), knots)
	case len(c.At) > 0 && (c.At[0] != 0 || c.At[knots-1] != 1):
		return errors.New("needs times that start at 0 and end at 1")
	}
	for i := 1; i < len(c.At); i++ {
		if rises := c.At[i] >= c.At[i-1]+shortestPiece; !rises {
			return fmt.Errorf("has the time %g after %g; each must be later, by %g or more", c.At[i], c.At[i-1], shortestPiece)
		}
	}
	return within.check(c.Values...)
}

// spline is a curve as polynomials. Without pieces it is constant.
type spline struct {
	constant float32
	pieces   []piece
}

// piece is a cubic in the time since its start.
type piece struct{ start, c0, c1, c2, c3 float32 }

// spline takes each value as offset + gain*value.
func (c Curve) spline(fallback, gain, offset float32) spline {
	if len(c.Values) == 0 {
		return spline{constant: offset + gain*fallback}
	}
	if slices.Min(c.Values) == slices.Max(c.Values) {
		return spline{constant: offset + gain*c.Values[0]}
	}
	pieces := make([]piece, (len(c.Values)-1)/c.degree())
	for i := range pieces {
		start, end := float32(i)/float32(len(pieces)), float32(i+1)/float32(len(pieces))
		if len(c.At) > 0 {
			start, end = c.At[i], c.At[i+1]
		}
		v, length := c.Values[i*c.degree():], end-start
		p := piece{start: start, c0: offset + gain*v[0], c1: gain * float32(c.degree()) * (v[1] - v[0]) / length}
		if c.Bezier {
			p.c2 = gain * 3 * (v[0] - 2*v[1] + v[2]) / (length * length)
			p.c3 = gain * (v[3] - v[0] + 3*(v[1]-v[2])) / (length * length * length)
		}
		pieces[i] = p
	}
	return spline{pieces: pieces}
}

func (s *spline) varies() bool { return len(s.pieces) > 0 }
func (s *spline) isZero() bool { return !s.varies() && s.constant == 0 }

func (s *spline) at(t float32) float32 {
	for i := len(s.pieces) - 1; i >= 0; i-- {
		if p := &s.pieces[i]; t >= p.start {
			t -= p.start
			return p.c0 + t*(p.c1+t*(p.c2+t*p.c3))
		}
	}
	return s.constant
}
