package gpuscene

import (
	"math"
	"slices"
	"sort"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

func (k primitiveKey) buildHierarchy(p *scene.Primitive) *meshlet.Hierarchy {
	if p.Topology != scene.Triangles || k.inOrder {
		return inOrder(p)
	}
	return k.Of(k.mesh, k.index, p)
}

// inOrder makes one level of clusters from consecutive triangles. Lines and points get one without any.
func inOrder(p *scene.Primitive) *meshlet.Hierarchy {
	h := &meshlet.Hierarchy{Indices: slices.Clone(p.Indices)}
	if p.Topology == scene.Triangles {
		for first := 0; first < len(p.Indices); first += 3 * meshlet.MaxTriangles {
			h.Clusters = append(h.Clusters, meshlet.Cluster{FirstIndex: int32(first), Triangles: int32(min((len(p.Indices)-first)/3, meshlet.MaxTriangles))})
		}
	} else if len(p.Indices) > 0 {
		h.Clusters = make([]meshlet.Cluster, 1)
	}
	return finestOf(h, p)
}

// finestOf returns a hierarchy's finest level alone, fitted to a primitive's vertices.
func finestOf(h *meshlet.Hierarchy, p *scene.Primitive) *meshlet.Hierarchy {
	finest := &meshlet.Hierarchy{Indices: h.Indices[:len(p.Indices)]}
	for _, c := range h.Clusters {
		if c.Own.Error != 0 {
			continue
		}
		if c.Parent.Error = meshlet.NoParent; p.Topology == scene.Triangles {
			c.Fit(h.IndicesOf(&c), p.Positions)
		} else {
			bounds := p.Bounds()
			c.Min, c.Max = bounds.Min, bounds.Max
		}
		finest.Clusters = append(finest.Clusters, c)
	}
	return finest
}

// addVertices gives a primitive new lists, with the vertices that simplifying added.
func addVertices(p *scene.Primitive, added []meshlet.Vertex) {
	if len(added) == 0 {
		return
	}
	p.Normals, p.Tangents, p.Colors = withCopies(p.Normals, added), withCopies(p.Tangents, added), withCopies(p.Colors, added)
	p.UV[0], p.UV[1], p.Positions = withCopies(p.UV[0], added), withCopies(p.UV[1], added), slices.Clip(p.Positions)
	for _, v := range added {
		p.Positions = append(p.Positions, v.Position)
	}
}

func withCopies[T any](values []T, added []meshlet.Vertex) []T {
	if len(values) == 0 {
		return nil
	}
	values = slices.Grow(slices.Clip(values), len(added))
	for _, v := range added {
		values = append(values, values[v.Source])
	}
	return values
}

func packClusters(clusters []meshlet.Cluster, firstIndex uint32) []spirv.Cluster {
	bound := func(b meshlet.Bound) spirv.ErrorBound {
		center, extent := vecmath.CenterAndExtent(b.AABB)
		return spirv.ErrorBound{Center: center, Extent: extent, Error: b.Error}
	}
	packed := make([]spirv.Cluster, len(clusters))
	for i, c := range clusters {
		packed[i] = spirv.Cluster{
			FirstIndex: firstIndex + uint32(c.FirstIndex), Triangles: uint32(c.Triangles), Cone: c.ConeAxis.Vec4(c.ConeCos), Own: bound(c.Own), Parent: bound(c.Parent),
		}
		packed[i].Center, packed[i].Extent = vecmath.CenterAndExtent(scene.Box{Min: c.Min, Max: c.Max})
	}
	return packed
}

// maxRayLevels is the most fixed levels of detail that rays can choose from, the finest included.
const maxRayLevels = 6

// rayLevel is the clusters that are left if one error is allowed everywhere.
type rayLevel struct {
	error     float32
	triangles int
}

// rayLevelsOf makes each half as large as the last. A large mesh takes longer steps, so that its last level is small too.
func rayLevelsOf(h *meshlet.Hierarchy) []rayLevel {
	levels, children := []rayLevel{{0, h.Triangles(0)}}, h.Clusters[h.Roots():]
	share := min(max(math.Pow(2*meshlet.MaxTriangles/float64(levels[0].triangles), 1.0/(maxRayLevels-1)), 0.25), 0.5)
	for len(levels) < maxRayLevels && len(children) > 0 {
		most := int(share * float64(levels[len(levels)-1].triangles))
		tooFine := sort.Search(len(children), func(i int) bool { return h.Triangles(children[i].Parent.Error) > most })
		allowed := children[max(tooFine-1, 0)].Parent.Error
		levels = append(levels, rayLevel{allowed, h.Triangles(allowed)})
		children = children[:sort.Search(len(children), func(i int) bool { return children[i].Parent.Error <= allowed })]
	}
	return levels
}
