package gpuscene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// buildHierarchy gives lines and points one cluster, without triangles.
func (k primitiveKey) buildHierarchy(p *scene.Primitive) *meshlet.Hierarchy {
	if p.Topology == scene.Triangles {
		return k.Of(k.mesh, k.index, p)
	}
	return finestOf(&meshlet.Hierarchy{Indices: slices.Clone(p.Indices), Clusters: make([]meshlet.Cluster, min(len(p.Indices), 1))}, p)
}

// finestOf returns a hierarchy's finest level alone, fitted to a primitive's vertices.
func finestOf(h *meshlet.Hierarchy, p *scene.Primitive) *meshlet.Hierarchy {
	finest := &meshlet.Hierarchy{Indices: h.Indices[:len(p.Indices)], Added: h.Added}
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

// packClusters widens their bounds by what a grid of some step, or of none, does to their vertices.
func packClusters(clusters []meshlet.Cluster, firstIndex uint32, step float32) []spirv.Cluster {
	bound := func(b meshlet.Bound) spirv.ErrorBound {
		center, extent := vecmath.CenterAndExtent(b.AABB)
		return spirv.ErrorBound{Center: center, Extent: extent, Error: b.Error}
	}
	packed := make([]spirv.Cluster, len(clusters))
	parallel.For(len(clusters), 1<<12, func(first, end int) {
		for i := first; i < end; i++ {
			c, to := &clusters[i], &packed[i]
			*to = spirv.Cluster{FirstIndex: firstIndex + uint32(c.FirstIndex), Triangles: uint32(c.Triangles), Cone: c.ConeAxis.Vec4(c.ConeCos), Own: bound(c.Own), Parent: bound(c.Parent)}
			to.Center, to.Extent = vecmath.CenterAndExtent(vecmath.Grown(scene.Box{Min: c.Min, Max: c.Max}, mgl32.Vec3{step, step, step}))
			if step > 0 && c.ConeCos > 0 {
				to.Cone[3] = float32(math.Cos(math.Acos(float64(min(c.ConeCos, 1))) + mostTilt))
			}
		}
	})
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
	levels, coarsest := []rayLevel{{0, h.Triangles(0)}}, h.ErrorWithin(0)
	share := min(max(math.Pow(2*meshlet.MaxTriangles/float64(levels[0].triangles), 1.0/(maxRayLevels-1)), 0.25), 0.5)
	for last := levels[0]; len(levels) < maxRayLevels && last.error < coarsest; levels = append(levels, last) {
		last.error = h.ErrorWithin(int(share * float64(last.triangles)))
		last.triangles = h.Triangles(last.error)
	}
	return levels
}
