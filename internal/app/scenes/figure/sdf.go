package figure

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/vecmath"
)

// Solids are modelled as signed distances.

func ellipsoid(p, center, radii vec) float32 {
	x, y, z := (p[0]-center[0])/radii[0], (p[1]-center[1])/radii[1], (p[2]-center[2])/radii[2]
	scaled := curve.Sqrt(x*x + y*y + z*z)
	x, y, z = x/radii[0], y/radii[1], z/radii[2]
	return scaled * (scaled - 1) / curve.Sqrt(x*x+y*y+z*z+1e-9)
}

// cone has round ends, of the given radii.
func cone(p, from, to vec, first, last float32) float32 {
	axis, offset := to.Sub(from), p.Sub(from)
	t := mgl32.Clamp(offset.Dot(axis)/axis.Dot(axis), 0, 1)
	return offset.Sub(axis.Mul(t)).Len() - vecmath.Lerp(first, last, t)
}

// join is the union of two solids, with a fillet of the given size.
func join(a, b, fillet float32) float32 {
	if b < a {
		a, b = b, a
	}
	if h := fillet - (b - a); h > 0 {
		return a - h*h/(4*fillet)
	}
	return a
}

func carve(solid, hole, fillet float32) float32 { return -join(-solid, hole, fillet) }

// planes spaces a grid's planes by cell near focus, and by up to three times that away from it.
func planes(from, to, focus, cell float32) (all []float32) {
	for x := from; x < to+3*cell; x += cell * (1 + 2*vecmath.Smoothstep(0.04, 0.09, vecmath.Abs(x-focus))) {
		all = append(all, x)
	}
	return all
}
