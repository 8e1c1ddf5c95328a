package bvh

import (
	"cmp"
	"slices"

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
	// Subtrees lists the same for the boxes that stand for one. Their nodes follow Nodes, depth by depth,
	// and their leaves those of Order. [Subtree.Build] makes them.
	Subtrees []int32
	// FirstNodes has the first node of each depth, and then the number of nodes, with those of the subtrees.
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
	bounds := emptyBox
	for i := first; i < end; i++ {
		bounds = bounds.union(boxOf(&items[i].AABB))
	}
	return run{first, end, bounds.aabb()}
}

// NewWide builds a tree with up to so many boxes in a leaf, on all cores. Its shape does not depend
// on their number. Boxes that are not finite are left out, and a tree of none still has a root.
// The first so many boxes each stand for a subtree.
func NewWide(boxes []vecmath.AABB, leafSize, subtrees int) *Wide {
	items := make([]item, 0, len(boxes))
	for i := range boxes {
		if halfArea(&boxes[i]) < vecmath.Inf {
			items = append(items, item{boxes[i], int32(i)})
		}
	}
	whole := runOf(items, 0, len(items))
	t := &Wide{Bounds: whole.bounds, Nodes: make([]spirv.TreeNode, 0, len(items)/leafSize/2+1)}
	isLeaf := func(r run) bool {
		return r.end-r.first <= 1 || r.end-r.first <= leafSize && !slices.ContainsFunc(items[r.first:r.end], func(it item) bool { return int(it.index) < subtrees })
	}
	for level := []run{whole}; len(level) > 0; {
		children, halve := make([][4]run, len(level)), len(t.FirstNodes)+min(subtrees, 1)*SubtreeDepths >= heuristicDepth
		parallel.For(len(level), max(len(level)/256, 1), func(first, end int) {
			for i := first; i < end; i++ {
				children[i] = quarter(items, level[i], isLeaf, halve)
			}
		})
		t.FirstNodes = append(t.FirstNodes, uint32(len(t.Nodes)))
		level = t.addNodes(children, isLeaf)
	}
	t.FirstNodes = append(t.FirstNodes, uint32(len(t.Nodes)))
	t.Order = make([]int32, 0, max(len(items)-subtrees, 0))
	if subtrees > 0 {
		t.linkSubtrees(items, subtrees)
		return t
	}
	for i := range items {
		t.Order = append(t.Order, items[i].index)
	}
	return t
}

func leaf(first, count int) int32 { return ^int32(first<<spirv.LeafCountBits | (count - 1)) }

// linkSubtrees makes the leaves that stand for them into nodes.
func (t *Wide) linkSubtrees(items []item, subtrees int) {
	before := make([]int32, len(items)) // The subtrees before each item.
	for i, it := range items {
		if before[i] = int32(len(t.Subtrees)); int(it.index) < subtrees {
			t.Subtrees = append(t.Subtrees, it.index)
		} else {
			t.Order = append(t.Order, it.index)
		}
	}
	for i := range t.Nodes {
		for slot, child := range t.Nodes[i].Children {
			switch first := ^child >> spirv.LeafCountBits; {
			case child >= 0:
			case int(items[first].index) < subtrees:
				t.Nodes[i].Children[slot] = int32(len(t.Nodes)) + before[first]
			default:
				t.Nodes[i].Children[slot] += before[first] << spirv.LeafCountBits
			}
		}
	}
	for depth := range SubtreeDepths {
		t.FirstNodes = append(t.FirstNodes, t.FirstNodes[len(t.FirstNodes)-1]+uint32(len(t.Subtrees))<<(2*depth))
	}
}

// quarter splits the largest part that is no leaf, three times over.
func quarter(items []item, whole run, isLeaf func(run) bool, halve bool) (parts [4]run) {
	parts[0] = whole
	for count := 1; count < len(parts); count++ {
		largest, most := -1, float32(-1)
		for i, p := range parts[:count] {
			size := halfArea(&p.bounds)
			if halve {
				size = float32(p.end - p.first)
			}
			if size > most && !isLeaf(p) {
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
func (t *Wide) addNodes(children [][4]run, isLeaf func(run) bool) (next []run) {
	firstChild := len(t.Nodes) + len(children)
	next = make([]run, 0, 4*len(children))
	for i := range children {
		var n spirv.TreeNode
		for slot, p := range &children[i] {
			switch count := p.end - p.first; {
			case count == 0:
				p.bounds = vecmath.EmptyAABB
			case isLeaf(p):
				n.Children[slot] = leaf(p.first, count)
			default:
				n.Children[slot], next = int32(firstChild+len(next)), append(next, p)
			}
			n.SetBox(slot, p.bounds)
		}
		t.Nodes = append(t.Nodes, n)
	}
	return next
}
