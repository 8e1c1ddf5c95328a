package meshlet

import (
	"cmp"
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

// InOrder returns a hierarchy that has one level at a time, each about half of the last and each one run
// of indices. The mesh's own triangles keep their order, and others take that of their vertices' first uses.
// The positions include the added ones.
func (h *Hierarchy) InOrder(own []uint32, positions []mgl32.Vec3) *Hierarchy {
	firstUse := make([]int32, len(positions))
	for at, v := range slices.Backward(own) {
		firstUse[v] = int32(at)
	}
	for i, v := range h.Added {
		firstUse[len(positions)-len(h.Added)+i] = firstUse[v.Source]
	}
	whole := vecmath.EmptyAABB
	for i := range h.Clusters {
		whole.Add(&h.Clusters[i].Own.AABB)
	}
	var all []*draft
	for allowed, coarsest := float32(0), h.ErrorWithin(0); allowed != NoParent; {
		indices, next := own, float32(NoParent)
		if count := h.Triangles(allowed); allowed > 0 || 3*count != len(own) {
			indices = h.sortedAt(allowed, firstUse)
		}
		if allowed < coarsest {
			if next = h.ErrorWithin(len(indices) / 3 / 2); next <= allowed {
				next = coarsest
			}
		}
		for run := range slices.Chunk(indices, 3*MaxTriangles) {
			c := &draft{Cluster: Cluster{Triangles: int32(len(run) / 3), Own: Bound{whole, allowed}, Parent: Bound{whole, next}}, indices: run}
			c.Fit(run, positions)
			all = append(all, c)
		}
		allowed = next
	}
	return assemble(all, 3*h.Triangles(0), h.Added)
}

// sortedAt returns the triangles that make up the mesh at an error, by the ranks of their first corners.
func (h *Hierarchy) sortedAt(allowed float32, ranks []int32) (indices []uint32) {
	var triangles [][3]uint32
	for i := range h.Clusters {
		if c := &h.Clusters[i]; c.In(allowed) {
			for t := range slices.Chunk(h.IndicesOf(c), 3) {
				triangles = append(triangles, [3]uint32(t))
			}
		}
	}
	slices.SortStableFunc(triangles, func(a, b [3]uint32) int { return cmp.Compare(ranks[a[0]], ranks[b[0]]) })
	for _, t := range triangles {
		indices = append(indices, t[:]...)
	}
	return indices
}

// RunAt returns the place and the number of the indices that make up a mesh at an error, if its hierarchy is from InOrder.
func (h *Hierarchy) RunAt(allowed float32) (first, count int) {
	begin := sort.Search(len(h.Clusters), func(i int) bool { return h.Clusters[i].Own.Error <= allowed })
	last := &h.Clusters[sort.Search(len(h.Clusters), func(i int) bool { return h.Clusters[i].Parent.Error <= h.Clusters[begin].Own.Error })-1]
	first = int(h.Clusters[begin].FirstIndex)
	return first, int(last.FirstIndex+3*last.Triangles) - first
}
