// Package bvh traces rays through triangles, for bakers.
package bvh

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

const (
	bins     = 16
	leafSize = 4
	maxDepth = 60 // So that a ray's stack has a fixed size.
)

// Tree is a bounding volume hierarchy. It is safe for concurrent use.
type Tree struct {
	nodes     []node
	triangles []triangle
}

// box is its least corner and its greatest.
type box [2]mgl32.Vec3

// node is a leaf of count triangles from first, or else has its two children from first.
type node struct {
	box
	first, count int32
}

type triangle struct {
	corner, edge1, edge2 mgl32.Vec3
	index                int32
}

type item struct {
	box
	index int32
}

var infinity = float32(math.Inf(1))

func emptyBox() box {
	return box{mgl32.Vec3{infinity, infinity, infinity}, mgl32.Vec3{-infinity, -infinity, -infinity}}
}

func (b *box) grow(low, high mgl32.Vec3) {
	for axis := range 3 {
		b[0][axis], b[1][axis] = min(b[0][axis], low[axis]), max(b[1][axis], high[axis])
	}
}

func (b *box) halfArea() float32 {
	s := b[1].Sub(b[0])
	return s[0]*s[1] + s[1]*s[2] + s[2]*s[0]
}

func (b *box) centre() mgl32.Vec3 { return b[0].Add(b[1]).Mul(0.5) }

// New builds a tree by the surface area heuristic. Triangles that are not finite are left out.
func New(triangles [][3]mgl32.Vec3) *Tree {
	var items []item
	for i, corners := range triangles {
		it := item{emptyBox(), int32(i)}
		for _, corner := range corners {
			it.grow(corner, corner)
		}
		if it.halfArea() < infinity {
			items = append(items, it)
		}
	}
	t := new(Tree)
	if len(items) > 0 {
		t.nodes = make([]node, 1)
		t.build(0, items, 0, 0)
	}
	for i := range t.nodes { // So that a ray which runs along a side is inside.
		for axis := range 3 {
			b := &t.nodes[i].box
			b[0][axis], b[1][axis] = b[0][axis]-thickness(b[0][axis]), b[1][axis]+thickness(b[1][axis])
		}
	}
	for _, it := range items {
		c := triangles[it.index]
		t.triangles = append(t.triangles, triangle{c[0], c[1].Sub(c[0]), c[2].Sub(c[0]), it.index})
	}
	return t
}

func thickness(coordinate float32) float32 { return max(mgl32.Abs(coordinate)*2e-7, 1e-15) }

func (t *Tree) build(at int, items []item, first, depth int) {
	bounds := emptyBox()
	for _, it := range items {
		bounds.grow(it.box[0], it.box[1])
	}
	left := 0
	if len(items) > leafSize && depth < maxDepth {
		left = partition(items)
	}
	if left == 0 {
		t.nodes[at] = node{bounds, int32(first), int32(len(items))}
		return
	}
	children := len(t.nodes)
	t.nodes = append(t.nodes, node{}, node{})
	t.nodes[at] = node{box: bounds, first: int32(children)}
	t.build(children, items[:left], first, depth+1)
	t.build(children+1, items[left:], first+left, depth+1)
}

// partition moves the cheapest left side to the front, and returns its length: 0 if all centres are one.
func partition(items []item) (left int) {
	centres := emptyBox()
	for _, it := range items {
		centres.grow(it.centre(), it.centre())
	}
	binOf := func(it *item, axis int) int {
		return min(int(bins*((it.centre()[axis]-centres[0][axis])/(centres[1][axis]-centres[0][axis]))), bins-1)
	}
	best, bestAxis, bestBin := infinity, 0, 0
	for axis := range 3 {
		if centres[1][axis] == centres[0][axis] {
			continue
		}
		var boxes [bins]box
		var counts, above [bins]float32
		for i := range boxes {
			boxes[i] = emptyBox()
		}
		for i := range items {
			bin := binOf(&items[i], axis)
			boxes[bin].grow(items[i].box[0], items[i].box[1])
			counts[bin]++
		}
		side, count := emptyBox(), float32(0)
		for bin := bins - 1; bin > 0; bin-- {
			side.grow(boxes[bin][0], boxes[bin][1])
			count += counts[bin]
			above[bin] = count * side.halfArea()
		}
		side, count = emptyBox(), 0
		for bin := 1; bin < bins; bin++ {
			side.grow(boxes[bin-1][0], boxes[bin-1][1])
			count += counts[bin-1]
			if cost := count*side.halfArea() + above[bin]; cost < best {
				best, bestAxis, bestBin = cost, axis, bin
			}
		}
	}
	for i := range items {
		if bestBin > 0 && binOf(&items[i], bestAxis) < bestBin {
			items[i], items[left] = items[left], items[i]
			left++
		}
	}
	return left
}
