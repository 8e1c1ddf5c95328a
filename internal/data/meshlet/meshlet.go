// Package meshlet splits a triangle mesh into clusters, the unit of culling,
// and makes its detail levels.
//
// The same mesh always gives the same result, and calls share no state.
package meshlet

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

const (
	// MaxTriangles is the size of every cluster but a level's last.
	MaxTriangles = 128
	// MaxLevels is the most levels that a mesh gets, itself included.
	MaxLevels = 6

	// minTriangles is the least that is worth simplifying.
	minTriangles = 64
)

// Mesh is a list of triangles. Its indices must be in range; all else may be degenerate.
type Mesh struct {
	Indices   []uint32
	Positions []mgl32.Vec3
	Normals   []mgl32.Vec3 // may be nil
	UV        []mgl32.Vec2 // may be nil
}

// Cluster is a run of triangles that lie close together.
type Cluster struct {
	// FirstIndex and Triangles locate it in Levels.Indices.
	FirstIndex, Triangles int
	// Min and Max are the tight box of its finite vertices.
	Min, Max mgl32.Vec3
	// The unit normal n of every counter-clockwise face with an area has
	// dot(n, ConeAxis) >= ConeCos. ConeCos <= 0 means that there is no useful cone.
	ConeAxis mgl32.Vec3
	ConeCos  float32
}

// Level is the whole mesh at one degree of detail.
type Level struct {
	FirstCluster, Clusters int
	// Error is how far the level may be off the original, in the mesh's units.
	// It bounds the distance between the two surfaces, both ways, and includes
	// estimates of how far textures slide and of the relief that normals lose.
	// It is 0 for level 0, and rises from there.
	Error float32
}

// Levels holds a mesh's levels, finest first and with no gaps. All index the mesh's own vertices.
type Levels struct {
	Indices  []uint32
	Clusters []Cluster
	Levels   []Level
}

// Build makes from 1 to maxLevels levels. Level 0 has the mesh's triangles, in another order.
func Build(m Mesh, maxLevels int) Levels {
	triangles := len(m.Indices) / 3
	m.Indices = m.Indices[:3*triangles]
	b := builder{positions: m.Positions, items: make([]item, triangles), order: newFanOrder(len(m.Positions))}
	if maxLevels <= 1 || triangles < minTriangles {
		b.add(m.Indices, 0)
		return b.out
	}

	// A large mesh takes longer steps, so that its last level is small too.
	share := min(max(math.Pow(2*MaxTriangles/float64(triangles), 1.0/(MaxLevels-1)), 0.25), 0.5)
	b.out.Indices = make([]uint32, 0, int(float64(len(m.Indices))/(0.9-share))) // Levels often stop short of their share.
	b.add(m.Indices, 0)
	s := newSimplifier(m)
	var indices []uint32
	for len(b.out.Levels) < min(maxLevels, MaxLevels) && triangles >= minTriangles {
		s.reduce(int(share*float64(triangles)), triangles*2/3)
		distance := math.Nextafter32(max(float32(s.error), b.out.Levels[len(b.out.Levels)-1].Error), math.MaxFloat32)
		if s.live == 0 || 4*s.live > 3*triangles || distance >= math.MaxFloat32 {
			break
		}
		indices = s.appendIndices(indices[:0])
		b.add(indices, distance)
		triangles = s.live
	}
	return b.out
}

// builder holds the scratch memory that a mesh's levels share.
type builder struct {
	out       Levels
	positions []mgl32.Vec3
	items     []item
	order     fanOrder
}

func (b *builder) add(indices []uint32, distance float32) {
	l, items := &b.out, b.items[:len(indices)/3]
	first := len(l.Clusters)
	l.Indices = slices.Grow(l.Indices, len(indices))
	partition(items, indices, b.positions)
	for triangles := range slices.Chunk(items, MaxTriangles) {
		l.Clusters = append(l.Clusters, Cluster{FirstIndex: len(l.Indices), Triangles: len(triangles)})
		l.Indices = b.order.append(l.Indices, indices, triangles)
	}
	Refit(l.Clusters[first:], l.Indices, b.positions)
	l.Levels = append(l.Levels, Level{FirstCluster: first, Clusters: len(l.Clusters) - first, Error: distance})
}
