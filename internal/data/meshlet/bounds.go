package meshlet

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

type vector = vecmath.Vec[float64]

// coneMargin covers the rounding of a cone to float32.
const coneMargin = 1e-6

var infinite = vecmath.Widen(&vecmath.EmptyAABB.Min)

// Fit finds the box and the cone of the cluster's triangles. It does not allocate.
func (c *Cluster) Fit(indices []uint32, positions []mgl32.Vec3) {
	var buffer [MaxTriangles]vector
	low, high, normals := infinite, infinite.Mul(-1), buffer[:0]
	for t := indices; len(t) >= 3; t = t[3:] {
		corners := [3]vector{vecmath.Widen(&positions[t[0]]), vecmath.Widen(&positions[t[1]]), vecmath.Widen(&positions[t[2]])}
		for _, p := range corners {
			if p.Finite() {
				low, high = low.Min(p), high.Max(p)
			}
		}
		if n := vecmath.AreaNormal(corners[0], corners[1], corners[2]).Unit(); n != (vector{}) {
			normals = append(normals, n)
		}
	}
	if low == infinite {
		low, high = vector{}, vector{}
	}
	c.Min, c.Max = low.Vec3(), high.Vec3()
	c.ConeAxis, c.ConeCos = cone(normals)
}

// cone tries two axes: the mean suits an even spread of normals, and the middle of their box a lopsided one.
func cone(normals []vector) (axis mgl32.Vec3, cos float32) {
	sum, low, high := vector{}, infinite, infinite.Mul(-1)
	for _, n := range normals {
		sum, low, high = sum.Add(n), low.Min(n), high.Max(n)
	}
	axis, cos = mgl32.Vec3{0, 0, 1}, -1
	for _, candidate := range [2]vector{sum.Unit(), low.Add(high).Unit()} {
		least := candidate.Len()
		for _, n := range normals {
			least = min(least, n.Dot(candidate))
		}
		if least := float32(least - coneMargin); least > max(cos, 0) {
			axis, cos = candidate.Vec3(), least
		}
	}
	return axis, cos
}
