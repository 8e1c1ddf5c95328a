package bvh

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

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
	return t.trace(origin, direction, limit, false, nil)
}

// NearestOf is Nearest among the hits that count. Without one, its Distance is limit.
func (t *Tree) NearestOf(origin, direction mgl32.Vec3, limit float32, counts func(Hit) bool) (Hit, bool) {
	return t.trace(origin, direction, limit, false, counts)
}

// BlockedBy reports whether any hit counts, which is quicker to find out. Nil counts them all.
func (t *Tree) BlockedBy(origin, direction mgl32.Vec3, limit float32, counts func(Hit) bool) bool {
	_, found := t.trace(origin, direction, limit, true, counts)
	return found
}

// Empty reports whether a ray that stays inside a box is sure to hit nothing. It goes by the triangles' own boxes.
func (t *Tree) Empty(box *vecmath.AABB) bool { return len(t.nodes) == 0 || t.emptyBelow(0, box) }

func (t *Tree) emptyBelow(at int32, box *vecmath.AABB) bool {
	n := &t.nodes[at]
	if n.box.misses(box) {
		return true
	}
	if n.count == 0 {
		return t.emptyBelow(n.first, box) && t.emptyBelow(n.first+1, box)
	}
	for i := n.first; i < n.first+n.count; i++ {
		if own := t.triangles[i].bounds(); !own.misses(box) {
			return false
		}
	}
	return true
}

// misses leaves room for a triangle's slack, and for rounding.
func (s *slabs) misses(box *vecmath.AABB) bool {
	for axis := range 3 {
		low, high := s[0][axis], s[1][axis]
		margin := 10*slack*(high-low) + thickness(low) + thickness(high)
		if low-margin > box.Max[axis] || high+margin < box.Min[axis] {
			return true
		}
	}
	return false
}

func (t *triangle) bounds() (s slabs) {
	for axis, x := range t.corner {
		s[0][axis], s[1][axis] = x+min(0, t.edge1[axis], t.edge2[axis]), x+max(0, t.edge1[axis], t.edge2[axis])
	}
	return s
}

type ray struct {
	origin, direction, inverse mgl32.Vec3
	// near is, for each axis, the side of a box by which it enters.
	near [3]uint8
}

func (t *Tree) trace(origin, direction mgl32.Vec3, limit float32, anyHit bool, counts func(Hit) bool) (hit Hit, found bool) {
	if hit.Distance = limit; len(t.nodes) == 0 {
		return hit, false
	}
	r := ray{origin: origin, direction: direction}
	for axis, d := range direction {
		// A finite inverse gives no NaN along a box's side.
		if r.inverse[axis] = min(max(1/d, -math.MaxFloat32), math.MaxFloat32); r.inverse[axis] < 0 {
			r.near[axis] = 1
		}
	}
	var stack [maxDepth + 2]struct {
		node  int32
		entry float32
	}
next:
	for size := 1; size > 0; {
		if size--; stack[size].entry >= hit.Distance {
			continue
		}
		n := &t.nodes[stack[size].node]
		for n.count == 0 {
			near, far := n.first, n.first+1
			toNear, toFar := r.entries(&t.nodes[near].box, &t.nodes[far].box)
			if toFar < toNear {
				near, far, toNear, toFar = far, near, toFar, toNear
			}
			if toNear >= hit.Distance {
				continue next
			}
			if n = &t.nodes[near]; toFar < hit.Distance {
				stack[size].node, stack[size].entry = far, toFar
				size++
			}
		}
		for i := n.first; i < n.first+n.count; i++ {
			if met := hit; r.meet(&t.triangles[i], &met) && (counts == nil || counts(met)) {
				if hit, found = met, true; anyHit {
					return hit, true
				}
			}
		}
	}
	return hit, found
}

// entries returns the distances to two boxes, or infinity. Floats that are not negative order as
// their bits do, and integers compare without a branch.
func (r *ray) entries(a, b *slabs) (float32, float32) {
	var enterA, enterB int32
	leaveA, leaveB := bitsOf(vecmath.Inf), bitsOf(vecmath.Inf)
	for axis := range 3 {
		near, origin, inverse := r.near[axis]&1, r.origin[axis], r.inverse[axis]
		enterA, leaveA = max(enterA, bitsOf((a[near][axis]-origin)*inverse)), min(leaveA, bitsOf((a[near^1][axis]-origin)*inverse))
		enterB, leaveB = max(enterB, bitsOf((b[near][axis]-origin)*inverse)), min(leaveB, bitsOf((b[near^1][axis]-origin)*inverse))
	}
	return entry(enterA, leaveA), entry(enterB, leaveB)
}

func bitsOf(x float32) int32 { return int32(math.Float32bits(x)) }

func entry(enter, leave int32) float32 {
	const rounding = 128 // In last places, which is about slack.
	if enter-rounding > leave {
		enter = bitsOf(vecmath.Inf)
	}
	return math.Float32frombits(uint32(enter))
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
