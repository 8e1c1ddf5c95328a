package bvh

import "github.com/go-gl/mathgl/mgl32"

// slack widens each triangle by a share of itself, so that rounding opens no crack between two.
const slack = 1e-5

// Hit is where a ray meets a triangle, from either side.
type Hit struct {
	// Triangle indexes those given to New.
	Triangle int
	// Distance is in lengths of the ray's direction.
	Distance float32
	// U and V are the weights of the second and third corners.
	U, V float32
}

// Nearest returns the first hit that is nearer than limit.
func (t *Tree) Nearest(origin, direction mgl32.Vec3, limit float32) (Hit, bool) {
	return t.trace(origin, direction, limit, false)
}

// Blocked reports whether there is any, which is quicker to find out.
func (t *Tree) Blocked(origin, direction mgl32.Vec3, limit float32) bool {
	_, found := t.trace(origin, direction, limit, true)
	return found
}

type ray struct{ origin, direction, inverse mgl32.Vec3 }

func (t *Tree) trace(origin, direction mgl32.Vec3, limit float32, anyHit bool) (hit Hit, found bool) {
	if len(t.nodes) == 0 {
		return hit, false
	}
	r := ray{origin, direction, mgl32.Vec3{1 / direction[0], 1 / direction[1], 1 / direction[2]}}
	hit.Distance = limit
	var stack [maxDepth + 2]struct {
		node  int32
		entry float32
	}
	for size := 1; size > 0; {
		size--
		if stack[size].entry >= hit.Distance {
			continue
		}
		n := &t.nodes[stack[size].node]
		if n.count == 0 {
			near, far := n.first, n.first+1
			toNear, toFar := r.entry(&t.nodes[near].box), r.entry(&t.nodes[far].box)
			if toFar < toNear {
				near, far, toNear, toFar = far, near, toFar, toNear
			}
			stack[size].node, stack[size].entry = far, toFar
			stack[size+1].node, stack[size+1].entry = near, toNear
			size += 2
			continue
		}
		for i := n.first; i < n.first+n.count; i++ {
			if r.meet(&t.triangles[i], &hit) {
				if found = true; anyHit {
					return hit, true
				}
			}
		}
	}
	return hit, found
}

// entry returns the distance to a box, or infinity. A ray that runs along a side gives NaN for
// that axis, which fails both comparisons and so counts as inside.
func (r *ray) entry(b *box) float32 {
	enter, leave := float32(0), infinity
	for axis := range 3 {
		near, far := (b.min[axis]-r.origin[axis])*r.inverse[axis], (b.max[axis]-r.origin[axis])*r.inverse[axis]
		if r.inverse[axis] < 0 {
			near, far = far, near
		}
		if near > enter {
			enter = near
		}
		if far < leave {
			leave = far
		}
	}
	if enter > leave*(1+slack) {
		return infinity
	}
	return enter
}

// meet is Möller and Trumbore's test, in scalars since Go keeps no array in registers.
func (r *ray) meet(t *triangle, hit *Hit) bool {
	d, a, b := &r.direction, &t.edge1, &t.edge2
	px, py, pz := d[1]*b[2]-d[2]*b[1], d[2]*b[0]-d[0]*b[2], d[0]*b[1]-d[1]*b[0]
	scale := 1 / (a[0]*px + a[1]*py + a[2]*pz)
	ox, oy, oz := r.origin[0]-t.corner[0], r.origin[1]-t.corner[1], r.origin[2]-t.corner[2]
	u := (ox*px + oy*py + oz*pz) * scale
	if !(u >= -slack && u <= 1+slack) {
		return false
	}
	qx, qy, qz := oy*a[2]-oz*a[1], oz*a[0]-ox*a[2], ox*a[1]-oy*a[0]
	v, distance := (d[0]*qx+d[1]*qy+d[2]*qz)*scale, (b[0]*qx+b[1]*qy+b[2]*qz)*scale
	if !(v >= -slack && u+v <= 1+slack && distance > 0 && distance < hit.Distance) {
		return false
	}
	*hit = Hit{int(t.index), distance, u, v}
	return true
}
