// Package bvh traces rays through triangles, for bakers.
package bvh

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

const (
	bins     = 16
	leafSize = 4
	maxDepth = 60 // So that a ray's stack has a fixed size.
	// samples is about the most boxes by which a split is chosen.
	samples = 1 << 12
)

// Tree is a bounding volume hierarchy. It is safe for concurrent use.
type Tree struct {
	nodes     []node
	triangles []triangle
}

// slabs is a box's least corner and its greatest, which a ray indexes by the signs of its direction.
type slabs [2]mgl32.Vec3

// node is a leaf of count triangles from first, or else has its two children from first.
type node struct {
	box          slabs
	first, count int32
}

type triangle struct {
	corner, edge1, edge2 mgl32.Vec3
	index                int32
}

type item struct {
	vecmath.AABB
	index int32
}

// box is an AABB that the compiler keeps in registers, as it does no array.
type box struct{ low, high corner }

type corner struct{ x, y, z float32 }

var emptyBox = boxOf(&vecmath.EmptyAABB)

func boxOf(b *vecmath.AABB) box {
	return box{corner{b.Min[0], b.Min[1], b.Min[2]}, corner{b.Max[0], b.Max[1], b.Max[2]}}
}

func (a box) aabb() vecmath.AABB {
	return vecmath.AABB{Min: mgl32.Vec3{a.low.x, a.low.y, a.low.z}, Max: mgl32.Vec3{a.high.x, a.high.y, a.high.z}}
}

func (a corner) min(b corner) corner { return corner{min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)} }
func (a corner) max(b corner) corner { return corner{max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)} }

func (a box) union(b box) box { return box{a.low.min(b.low), a.high.max(b.high)} }

func (a box) halfArea() float32 {
	x, y, z := a.high.x-a.low.x, a.high.y-a.low.y, a.high.z-a.low.z
	return x*y + y*z + z*x
}

func halfArea(b *vecmath.AABB) float32 { return boxOf(b).halfArea() }

// New builds a tree by the surface area heuristic. Triangles that are not finite are left out.
func New(triangles [][3]mgl32.Vec3) *Tree {
	var items []item
	for i, corners := range triangles {
		it := item{vecmath.EmptyAABB, int32(i)}
		for _, corner := range corners {
			it.AddPoint(corner)
		}
		if halfArea(&it.AABB) < vecmath.Inf {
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
	bounds := vecmath.EmptyAABB
	for _, it := range items {
		bounds.Add(&it.AABB)
	}
	box, left := slabs{bounds.Min, bounds.Max}, 0
	if len(items) > leafSize && depth < maxDepth {
		left = partition(items)
	}
	if left == 0 {
		t.nodes[at] = node{box, int32(first), int32(len(items))}
		return
	}
	children := len(t.nodes)
	t.nodes = append(t.nodes, node{}, node{})
	t.nodes[at] = node{box: box, first: int32(children)}
	t.build(children, items[:left], first, depth+1)
	t.build(children+1, items[left:], first+left, depth+1)
}

// partition moves the cheapest left side to the front, and returns its length: 0 if all centres are one.
func partition(items []item) (left int) {
	around, stride := emptyBox, len(items)/(4*samples)*4+1
	for i := 0; i < len(items); i += stride {
		b := boxOf(&items[i].AABB)
		centre := corner{(b.low.x + b.high.x) * 0.5, (b.low.y + b.high.y) * 0.5, (b.low.z + b.high.z) * 0.5}
		around = around.union(box{centre, centre})
	}
	centres := around.aabb()
	used := min(bins, 2*len(items))
	binOf := func(it *item, axis int) int {
		share := ((it.Min[axis]+it.Max[axis])*0.5 - centres.Min[axis]) / (centres.Max[axis] - centres.Min[axis])
		return min(int(float32(used)*min(max(share, 0), 1)), used-1)
	}
	best, bestAxis, bestBin := vecmath.Inf, 0, 0
	for axis := range 3 {
		if centres.Max[axis] == centres.Min[axis] {
			continue
		}
		var boxes [bins]box
		var counts, above [bins]float32
		for i := range used {
			boxes[i] = emptyBox
		}
		for i := 0; i < len(items); i += stride {
			bin := binOf(&items[i], axis)
			boxes[bin] = boxes[bin].union(boxOf(&items[i].AABB))
			counts[bin]++
		}
		side, count, cost := emptyBox, float32(0), vecmath.Inf
		for bin := used - 1; bin > 0; bin-- {
			if counts[bin] > 0 {
				side, count = side.union(boxes[bin]), count+counts[bin]
				cost = count * side.halfArea()
			}
			above[bin] = cost
		}
		side, count = emptyBox, 0
		for bin := 1; bin < used; bin++ {
			if counts[bin-1] == 0 {
				continue
			}
			side, count = side.union(boxes[bin-1]), count+counts[bin-1]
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
