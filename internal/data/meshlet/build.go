package meshlet

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
)

const (
	// minTriangles is the least that is worth simplifying.
	minTriangles = 24
	// mostKept is the share of its triangles past which a group stays as it is, to be tried with other neighbours.
	mostKept = 0.85
	// leastGain is the share of all triangles that a round must remove for another to follow.
	leastGain = 0.05
	// errorGrowth keeps a parent's error above its children's by more than a shader's rounding.
	errorGrowth = 1.01
)

// builder is what the groups of a round share. They only read it.
type builder struct {
	Mesh // Its positions include the added ones.
	Options
	own   int // The vertices that the mesh came with.
	added []Vertex
	welding
	// locked says, by point, that more than one group has it.
	locked  []bool
	owners  []int32 // Scratch memory, by point.
	foliage func() *foliage
}

// draft is a cluster that has no place in the result yet.
type draft struct {
	Cluster
	indices []uint32
	errors  []float32 // By triangle, or nil for the mesh's own.
	points  []uint32  // Each once.
	// originals is nil unless it comes from foliage that was thinned.
	originals *originals
}

// Build makes a mesh's hierarchy, on all cores.
func Build(m Mesh, o Options) *Hierarchy {
	m.Indices, m.Positions = m.Indices[:len(m.Indices)/3*3], slices.Clip(m.Positions)
	b := &builder{Mesh: m, Options: o, own: len(m.Positions)}
	b.foliage = sync.OnceValue(func() *foliage { return newFoliage(m, o.Neighbours) })
	roots := o.split(m.Indices, m.Positions, nil)
	all := slices.Clone(roots)
	if o.Simplify && len(m.Indices) >= 3*minTriangles {
		b.welding = weld(&m, o.Rigid)
		for fresh := roots; len(fresh) > 0; {
			before := trianglesIn(roots)
			b.listPoints(fresh)
			roots, fresh = b.round(roots)
			if all = append(all, fresh...); float64(trianglesIn(roots)) > (1-leastGain)*float64(before) {
				break
			}
		}
	}
	return assemble(all, len(m.Indices), b.added)
}

func trianglesIn(clusters []*draft) (count int) {
	for _, c := range clusters {
		count += int(c.Triangles)
	}
	return count
}

// split makes clusters of some triangles, whose errors may be nil.
func (o Options) split(indices []uint32, positions []mgl32.Vec3, errors []float32) []*draft {
	items := partition(indices, positions, o.Foliage)
	clusters := make([]*draft, (len(items)+MaxTriangles-1)/MaxTriangles)
	parallel.For(len(clusters), 64, func(first, end int) {
		for i := first; i < end; i++ {
			triangles := items[i*MaxTriangles : min((i+1)*MaxTriangles, len(items))]
			c := &draft{Cluster: Cluster{Triangles: int32(len(triangles)), Parent: Bound{Error: NoParent}}, indices: make([]uint32, 0, 3*len(triangles))}
			if errors != nil {
				c.errors = make([]float32, 0, len(triangles))
			}
			inCacheOrder(indices, triangles, func(t uint32) {
				if c.indices = append(c.indices, indices[3*t:][:3]...); errors != nil {
					c.errors = append(c.errors, errors[t])
				}
			})
			c.Fit(c.indices, positions)
			c.Own.AABB, clusters[i] = vecmath.AABB{Min: c.Min, Max: c.Max}, c
		}
	})
	return clusters
}

func (b *builder) listPoints(clusters []*draft) {
	parallel.For(len(clusters), 256, func(first, end int) {
		var points numbering
		for _, c := range clusters[first:end] {
			points.reset(len(c.indices))
			for _, vertex := range c.indices {
				points.of(b.points[vertex])
			}
			c.points = slices.Clone(points.keys)
		}
	})
}

// round simplifies the clusters that have no parent yet. It returns those that have none after that,
// and those of them that are new.
func (b *builder) round(roots []*draft) (left, fresh []*draft) {
	if more := len(b.Positions) - len(b.locked); more > 0 {
		b.owners, b.locked = append(b.owners, make([]int32, more)...), append(b.locked, make([]bool, more)...)
	}
	groups := group(roots, b.owners)
	markShared(groups, b.owners, b.locked)
	results := make([]simplified, len(groups))
	parallel.For(len(groups), 1, func(i, _ int) {
		w := workers.Get().(*worker)
		results[i] = w.simplify(b, groups[i])
		workers.Put(w)
	})
	firstNew := uint32(len(b.Positions))
	for i, r := range results {
		if r.parents == nil {
			left = append(left, groups[i]...)
			continue
		}
		b.addVertices(r, firstNew)
		bound := Bound{vecmath.EmptyAABB, max(r.error, b.step, 1e-30)}
		for _, c := range groups[i] {
			bound.Add(&c.Own.AABB)
			bound.Error = max(bound.Error, min(errorGrowth*c.Own.Error, math.Nextafter32(NoParent, 0)))
		}
		for _, c := range r.parents {
			bound.Add(&c.Own.AABB)
		}
		for _, c := range groups[i] {
			c.Parent, c.errors, c.points, c.originals = bound, nil, nil, nil
		}
		for _, c := range r.parents {
			c.Own = bound
		}
		left, fresh = append(left, r.parents...), append(fresh, r.parents...)
	}
	return left, fresh
}

// addVertices takes in those of a group, which has numbered them as if it were the first of its round.
func (b *builder) addVertices(r simplified, firstNew uint32) {
	if len(r.added) == 0 {
		return
	}
	shift := uint32(len(b.Positions)) - firstNew
	renumber := func(vertices []uint32) {
		for i, v := range vertices {
			if v >= firstNew {
				vertices[i] += shift
			}
		}
	}
	renumber(r.points)
	for _, c := range r.parents {
		renumber(c.indices)
	}
	b.added, b.points = append(b.added, r.added...), append(b.points, r.points...)
	for _, v := range r.added {
		b.Positions = append(b.Positions, v.Position)
	}
}

// source returns the mesh's vertex that has a vertex's attributes.
func (b *builder) source(vertex uint32) uint32 {
	if int(vertex) < b.own {
		return vertex
	}
	return b.added[int(vertex)-b.own].Source
}

func assemble(all []*draft, finestIndices int, added []Vertex) *Hierarchy {
	slices.SortStableFunc(all, func(a, b *draft) int { return cmp.Compare(b.Parent.Error, a.Parent.Error) })
	h := &Hierarchy{Indices: make([]uint32, 3*trianglesIn(all)), Clusters: make([]Cluster, len(all)), Added: added}
	finest, coarser := int32(0), int32(finestIndices)
	for _, c := range all {
		next := &coarser
		if c.Own.Error == 0 {
			next = &finest
		}
		c.FirstIndex, *next = *next, *next+3*c.Triangles
	}
	parallel.For(len(all), 1024, func(first, end int) {
		for i := first; i < end; i++ {
			h.Clusters[i] = all[i].Cluster
			copy(h.Indices[all[i].FirstIndex:], all[i].indices)
		}
	})
	return h
}
