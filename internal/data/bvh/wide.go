package bvh

import (
	"cmp"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
)

// Wide is a tree with four children to a node, as shaders walk it.
type Wide struct {
	Nodes  []spirv.TreeNode
	Bounds vecmath.AABB
	// Order lists the boxes as the leaves have them, by their places among those given.
	Order []int32
	// FirstNodes has the first node of each depth, and then the number of nodes.
	FirstNodes []uint32
}

// heuristicDepth is where halving takes over from the surface area heuristic, which bounds the depth.
const heuristicDepth = spirv.MaxTreeDepth - 15

// run is some consecutive items, and their bounds.
type run struct {
	first, end int
	bounds     vecmath.AABB
}

func runOf(items []item, first, end int) run {
	r := run{first, end, vecmath.EmptyAABB}
	for i := first; i < end; i++ {
		r.bounds.Add(&items[i].AABB)
	}
	return r
}

// NewWide builds a tree with up to so many boxes in a leaf, on all cores. Its shape does not depend
// on their number. Boxes that are not finite are left out, and a tree of none still has a root.
func NewWide(boxes []vecmath.AABB, leafSize int) *Wide {
	items := make([]item, 0, len(boxes))
	for i := range boxes {
		if halfArea(&boxes[i]) < vecmath.Inf {
			items = append(items, item{boxes[i], int32(i)})
		}
	}
	whole := runOf(items, 0, len(items))
	t := &Wide{Bounds: whole.bounds, Nodes: make([]spirv.TreeNode, 0, len(items)/leafSize/2+1), Order: make([]int32, len(items))}
	for level := []run{whole}; len(level) > 0; {
		children, halve := make([][4]run, len(level)), len(t.FirstNodes) >= heuristicDepth
		parallel.For(len(level), max(len(level)/256, 1), func(first, end int) {
			for i := first; i < end; i++ {
				children[i] = quarter(items, level[i], leafSize, halve)
			}
		})
		t.FirstNodes = append(t.FirstNodes, uint32(len(t.Nodes)))
		level = t.addNodes(children, leafSize)
	}
	t.FirstNodes = append(t.FirstNodes, uint32(len(t.Nodes)))
	for i := range items {
		t.Order[i] = items[i].index
	}
	return t
}

// quarter splits the largest part that is no leaf, three times over.
func quarter(items []item, whole run, leafSize int, halve bool) (parts [4]run) {
	parts[0] = whole
	for count := 1; count < len(parts); count++ {
		largest, most := -1, float32(-1)
		for i, p := range parts[:count] {
			size := halfArea(&p.bounds)
			if halve {
				size = float32(p.end - p.first)
			}
			if p.end-p.first > leafSize && size > most {
				largest, most = i, size
			}
		}
		if largest < 0 {
			break
		}
		p, left := parts[largest], 0
		if !halve {
			left = partition(items[p.first:p.end])
		}
		middle := p.first + cmp.Or(left, (p.end-p.first)/2)
		parts[largest], parts[count] = runOf(items, p.first, middle), runOf(items, middle, p.end)
	}
	return parts
}

// addNodes adds those of one depth, and returns the runs of the next.
func (t *Wide) addNodes(children [][4]run, leafSize int) (next []run) {
	firstChild := len(t.Nodes) + len(children)
	next = make([]run, 0, 4*len(children))
	for i := range children {
		var n spirv.TreeNode
		for slot, p := range &children[i] {
			switch count := p.end - p.first; {
			case count == 0:
				p.bounds = vecmath.EmptyAABB
			case count <= leafSize:
				n.Children[slot] = ^int32(p.first<<spirv.LeafCountBits | (count - 1))
			default:
				n.Children[slot], next = int32(firstChild+len(next)), append(next, p)
			}
			n.SetBox(slot, p.bounds)
		}
		t.Nodes = append(t.Nodes, n)
	}
	return next
}
