package meshlet

import (
	"slices"
	"sync"
)

// worker simplifies a group, as a small mesh of its own.
type worker struct {
	simplifier
	vertices, pointNumbers numbering
	firstVertices          []uint32 // By the number of a point.
	errors                 []float32
}

var workers = sync.Pool{New: func() any { return new(worker) }}

// simplified is what becomes of a group. It has no parents if too little could go.
type simplified struct {
	parents []*draft
	error   float32
	// New vertices are numbered after the builder's. These are they, and their points.
	added  []Vertex
	points []uint32
}

func (w *worker) simplify(b *builder, group []*draft) simplified {
	before := trianglesIn(group)
	if before < minTriangles {
		return simplified{}
	}
	w.extract(b, group)
	target := before / 2
	if target > MaxTriangles {
		target = (target + MaxTriangles/2) / MaxTriangles * MaxTriangles // The parents are then full.
	}
	w.reduce(target, before*2/3)
	thinned := b.Rigid && b.Foliage && 4*w.live > 3*before && w.thin(b.foliage)
	if w.live == 0 || float64(w.live) > mostKept*float64(before) || !(w.error < NoParent/2) {
		return simplified{}
	}

	m := &w.mesh
	m.Indices, w.errors = m.Indices[:0], w.errors[:0]
	for i := range w.triangles {
		if t := &w.triangles[i]; !t.dead {
			m.Indices, w.errors = append(m.Indices, t.vertex[:]...), append(w.errors, t.error)
		}
	}
	r := simplified{parents: b.split(m.Indices, m.Positions, w.errors), error: float32(w.error)}
	if thinned || slices.ContainsFunc(group, func(c *draft) bool { return c.originals != nil }) {
		if r.error = max(r.error, measureFoliage(group, r.parents, b.Positions, m.Positions)); !(r.error < NoParent/2) {
			return simplified{}
		}
	}
	w.export(b, &r)
	return r
}

// extract starts the simplifier on a copy of a group. Of vertices that are alike, it takes one.
func (w *worker) extract(b *builder, group []*draft) {
	corners, m := 3*trianglesIn(group), &w.mesh
	w.vertices.reset(corners)
	w.pointNumbers.reset(corners)
	w.reset(b.Rigid)
	w.errors, w.firstVertices = w.errors[:0], w.firstVertices[:0]
	for _, c := range group {
		for _, vertex := range c.indices {
			if int(vertex) < len(b.alike) {
				vertex = b.alike[vertex]
			}
			m.Indices = append(m.Indices, w.vertices.of(vertex))
		}
		if w.errors = append(w.errors, c.errors...); c.errors == nil {
			w.errors = append(w.errors, make([]float32, c.Triangles)...)
		}
	}
	for i, vertex := range w.vertices.keys {
		number := w.pointNumbers.of(b.points[vertex])
		if int(number) == len(w.firstVertices) {
			w.firstVertices = append(w.firstVertices, uint32(i))
		}
		w.addVertex(&b.Mesh, b.source(vertex), b.Positions[vertex], w.firstVertices[number])
		w.points[i].locked = b.locked[b.points[vertex]]
	}
	w.start(w.errors)
}

// export gives the parents' vertices the builder's numbers. Of the new ones, it keeps those that are still in use.
func (w *worker) export(b *builder, r *simplified) {
	own, numbers := len(w.vertices.keys), w.vertices.keys
	numbers = append(numbers, slices.Repeat([]uint32{none}, len(w.points)-own)...)
	points := map[uint32]uint32{} // The new ones.
	for _, c := range r.parents {
		for i, vertex := range c.indices {
			if numbers[vertex] == none {
				numbers[vertex] = uint32(len(b.Positions) + len(r.added))
				p := w.points[vertex].first
				if int(p) < own {
					points[p] = b.points[numbers[p]]
				} else if _, known := points[p]; !known {
					points[p] = numbers[vertex]
				}
				r.added, r.points = append(r.added, Vertex{w.sources[vertex], w.mesh.Positions[vertex]}), append(r.points, points[p])
			}
			c.indices[i] = numbers[vertex]
		}
	}
}
