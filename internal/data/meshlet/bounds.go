package meshlet

import "github.com/go-gl/mathgl/mgl32"

// coneMargin covers the rounding of a cone to float32.
const coneMargin = 1e-6

// Refit finds the boxes and cones again, after vertices have moved. It does not allocate.
func Refit(clusters []Cluster, indices []uint32, positions []mgl32.Vec3) {
	var buffer [MaxTriangles]vector
	for i := range clusters {
		c := &clusters[i]
		bounds, normals := emptyBox(), buffer[:0]
		for t := indices[c.FirstIndex:][:3*c.Triangles]; len(t) >= 3; t = t[3:] {
			corners := [3]vector{widen(&positions[t[0]]), widen(&positions[t[1]]), widen(&positions[t[2]])}
			for _, p := range corners {
				if p.finite() {
					bounds.grow(p)
				}
			}
			if n := areaNormal(corners[0], corners[1], corners[2]).unit(); n != (vector{}) {
				normals = append(normals, n)
			}
		}
		if bounds == emptyBox() {
			bounds = box{}
		}
		c.Min, c.Max = bounds.min.narrow(), bounds.max.narrow()
		c.ConeAxis, c.ConeCos = cone(normals)
	}
}

// cone tries two axes: the mean suits an even spread of normals, and the middle of their box a lopsided one.
func cone(normals []vector) (axis mgl32.Vec3, cos float32) {
	sum, bounds := vector{}, emptyBox()
	for _, n := range normals {
		sum = sum.add(n)
		bounds.grow(n)
	}
	axis, cos = mgl32.Vec3{0, 0, 1}, -1
	for _, candidate := range [2]vector{sum.unit(), bounds.min.add(bounds.max).unit()} {
		least := candidate.length()
		for _, n := range normals {
			least = min(least, n.dot(candidate))
		}
		if least := float32(least - coneMargin); least > max(cos, 0) {
			axis, cos = candidate.narrow(), least
		}
	}
	return axis, cos
}
