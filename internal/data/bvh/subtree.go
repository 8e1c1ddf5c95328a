package bvh

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
)

// A subtree is complete: it has so many triangles, under so many depths of full nodes. Its place is
// thus known before it is built, and it takes a tenth of the time that the surface area heuristic does.
const (
	SubtreeTriangles = 128
	SubtreeDepths    = 3
	subtreeLeaves    = 1 << (2 * SubtreeDepths)
)

// Subtree is the triangles of one.
type Subtree [SubtreeTriangles]spirv.RayTriangle

// Bounds also reports whether halving suits the triangles: they are finite, none is large, and they leave no wide gaps.
func (s *Subtree) Bounds() (bounds vecmath.AABB, suits bool) {
	bounds = vecmath.EmptyAABB
	var box vecmath.AABB
	var sum, largest float32
	for i := range s {
		s[i].Bound(&box)
		area := halfArea(&box)
		sum, largest = sum+area, max(largest, area)
		bounds.Add(&box)
	}
	whole := halfArea(&bounds)
	return bounds, whole < vecmath.Inf && largest <= whole/8 && sum >= whole/4
}

// Build makes the subtree of t's that has some number. It writes 1, 4 and 16 nodes to the start of each
// depth's list, and the triangles in the order of its leaves.
func (s *Subtree) Build(t *Wide, number int, nodes [SubtreeDepths][]spirv.TreeNode, triangles []spirv.RayTriangle) {
	order, starts := s.sorted()
	var boxes [subtreeLeaves]vecmath.AABB
	var box vecmath.AABB
	for i := range boxes {
		boxes[i] = vecmath.EmptyAABB
		for place := starts[i]; place < starts[i+1]; place++ {
			triangles[place] = s[order[place]%SubtreeTriangles]
			triangles[place].Bound(&box)
			boxes[i].Add(&box)
		}
	}
	firstNodes := t.FirstNodes[len(t.FirstNodes)-1-SubtreeDepths:]
	for depth, children := SubtreeDepths-1, len(boxes); depth >= 0; depth, children = depth-1, children/4 {
		for i, box := range boxes[:children] {
			n, place := &nodes[depth][i/4], number*children+i
			if n.SetBox(i%4, box); depth == SubtreeDepths-1 {
				n.Children[i%4] = leaf(len(t.Order)+number*SubtreeTriangles+starts[i], starts[i+1]-starts[i])
			} else {
				n.Children[i%4] = int32(firstNodes[depth+1]) + int32(place)
			}
			if i%4 == 0 {
				boxes[i/4] = box
			} else {
				boxes[i/4].Add(&box)
			}
		}
	}
}

// sorted returns the triangles as the leaves of a k-d tree, which have one to three each, and where those start.
// Each key ends with the index of its triangle.
func (s *Subtree) sorted() (keys [SubtreeTriangles]int32, starts [subtreeLeaves + 1]int) {
	const places = 1 << 16
	var middles [SubtreeTriangles]mgl32.Vec3
	bounds := vecmath.EmptyAABB
	for i := range s {
		middleOfLongestSide(&s[i], &middles[i])
		bounds.AddPoint(middles[i])
	}
	size := bounds.Size()
	scale := places / max(size[0], size[1], size[2], 1e-30)
	var centres [SubtreeTriangles][3]int32
	for i := range s {
		for axis := range 3 {
			centres[i][axis] = int32((middles[i][axis] - bounds.Min[axis]) * scale)
		}
		keys[i] = int32(i)
	}
	starts[subtreeLeaves] = SubtreeTriangles
	for leaves := subtreeLeaves; leaves > 1; leaves /= 2 {
		for i := 0; i < subtreeLeaves; i += leaves {
			starts[i+leaves/2] = starts[i] + halve(keys[starts[i]:starts[i+leaves]], &centres)
		}
	}
	return keys, starts
}

// middleOfLongestSide is the same point for both halves of a quad, which so come to share a leaf.
func middleOfLongestSide(t *spirv.RayTriangle, middle *mgl32.Vec3) {
	squared := func(a, b *mgl32.Vec3) float32 {
		x, y, z := a[0]-b[0], a[1]-b[1], a[2]-b[2]
		return x*x + y*y + z*z
	}
	from, to := &t.A, &t.B
	if ab, bc, ca := squared(&t.A, &t.B), squared(&t.B, &t.C), squared(&t.C, &t.A); bc > ab && bc >= ca {
		from = &t.C
	} else if ca > ab {
		to = &t.C
	}
	for axis := range middle {
		middle[axis] = from[axis]/2 + to[axis]/2
	}
}

// halve cuts across the longest side, and returns the size of the first part: half, or one more to keep
// a quad whole. The cut leans a little, so that it parts a grid's row in one place.
func halve(keys []int32, centres *[SubtreeTriangles][3]int32) int {
	const index = SubtreeTriangles - 1
	c := &centres[keys[0]&index]
	lowX, lowY, lowZ, highX, highY, highZ := c[0], c[1], c[2], c[0], c[1], c[2]
	for _, key := range keys[1:] {
		c := &centres[key&index]
		lowX, lowY, lowZ, highX, highY, highZ = min(lowX, c[0]), min(lowY, c[1]), min(lowZ, c[2]), max(highX, c[0]), max(highY, c[1]), max(highZ, c[2])
	}
	axis, lean, sides := 0, 1, [3]int32{highX - lowX, highY - lowY, highZ - lowZ}
	if sides[lean] > sides[axis] {
		axis, lean = lean, axis
	}
	if sides[2] > sides[axis] {
		axis, lean = 2, axis
	} else if sides[2] > sides[lean] {
		lean = 2
	}
	for i, key := range keys {
		c := &centres[key&index]
		keys[i] = (64*c[axis]+c[lean])*SubtreeTriangles | key&index
	}
	half := len(keys) / 2
	selectNth(keys, half)
	for _, key := range keys[:half] {
		if key|index == keys[half]|index {
			return half + 1
		}
	}
	return half
}

// selectNth is quickselect for keys that all differ. Its inner loop has no branch.
func selectNth(keys []int32, n int) {
	for len(keys) > 1 {
		last := len(keys) - 1
		keys[last/2], keys[last] = keys[last], keys[last/2]
		pivot, below := keys[last], 0
		for i, key := range keys[:last] {
			keys[i], keys[below] = keys[below], key
			below += int(uint32(key-pivot) >> 31)
		}
		switch keys[last], keys[below] = keys[below], pivot; {
		case below == n:
			return
		case below > n:
			keys = keys[:below]
		default:
			keys, n = keys[below+1:], n-below-1
		}
	}
}
