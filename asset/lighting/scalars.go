package lighting

import "github.com/keel/keel/internal/base/vecmath"

// These are for loops over all texels. The methods of vec3 take several times as long, since they copy it through memory.

func dot(p, q *vec3) float32 { return p[0]*q[0] + p[1]*q[1] + p[2]*q[2] }

func distance(p, q *vec3) float32 {
	x, y, z := p[0]-q[0], p[1]-q[1], p[2]-q[2]
	return vecmath.Sqrt(x*x + y*y + z*z)
}

// advance moves p so many times along a direction.
func advance(p, direction *vec3, times float32) {
	p[0] += direction[0] * times
	p[1] += direction[1] * times
	p[2] += direction[2] * times
}

// addChange adds a share of the way between two vectors.
func addChange(sum, from, to *vec3, share float32) {
	sum[0] += (to[0] - from[0]) * share
	sum[1] += (to[1] - from[1]) * share
	sum[2] += (to[2] - from[2]) * share
}
