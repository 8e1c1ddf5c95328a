package meshlet

import "sort"

// ErrorWithin returns the least error at which the mesh has at most so many triangles, or else that of its coarsest level.
func (h *Hierarchy) ErrorWithin(most int) float32 {
	children := h.Clusters[h.Roots():]
	if len(children) == 0 || most > 0 && h.Triangles(0) <= most {
		return 0
	}
	tooFine := sort.Search(len(children), func(i int) bool { return most == 0 || h.Triangles(children[i].Parent.Error) > most })
	return children[max(tooFine-1, 0)].Parent.Error
}

// Coarsened returns the hierarchy without the clusters that are finer than an error needs. Those that make up
// the mesh at that error become its finest level, and so are drawn wherever less is allowed.
func (h *Hierarchy) Coarsened(allowed float32) *Hierarchy {
	if allowed == 0 {
		return h
	}
	var kept []*draft
	for i := 0; i < len(h.Clusters) && allowed < h.Clusters[i].Parent.Error; i++ {
		c := &draft{Cluster: h.Clusters[i], indices: h.IndicesOf(&h.Clusters[i])}
		if kept = append(kept, c); c.In(allowed) {
			c.Own.Error = 0
		}
	}
	return assemble(kept, 3*h.Triangles(allowed), h.Added)
}
