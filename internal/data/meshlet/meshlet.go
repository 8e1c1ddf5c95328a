package meshlet

import (
	"iter"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

// MaxTriangles is the most that a cluster has.
const MaxTriangles = 128

// Mesh is a list of triangles. Its indices must be in range; all else may be degenerate.
type Mesh struct {
	Indices   []uint32
	Positions []mgl32.Vec3
	// These may be empty. The error counts what changes in all but the tangents.
	Normals          []mgl32.Vec3
	UV               [2][]mgl32.Vec2
	Colors, Tangents []mgl32.Vec4
}

// Options says how far a mesh may be changed. The zero value only splits it into clusters.
type Options struct {
	// Simplify removes vertices, and moves none. Open borders and the ends of seams stay.
	Simplify bool
	// Rigid says that the vertices have nothing besides the mesh's attributes, so that new ones can be
	// made. Seams then give way too, at a price.
	Rigid bool
	// Foliage lets a rigid mesh's loose pieces merge into fewer and larger ones, of the same area.
	Foliage bool
	// Neighbours are the meshes that it may be joined to, or nil. A piece that touches one is not loose.
	Neighbours iter.Seq[Mesh]
}

// Cluster is a run of triangles that lie close together.
type Cluster struct {
	// FirstIndex and Triangles locate it in Hierarchy.Indices.
	FirstIndex, Triangles int32
	// Min and Max are the tight box of its finite vertices.
	Min, Max mgl32.Vec3
	// The unit normal n of every counter-clockwise face with an area has
	// dot(n, ConeAxis) >= ConeCos. ConeCos <= 0 means that there is no useful cone.
	ConeAxis mgl32.Vec3
	ConeCos  float32
	// Own is that of the group that it was made from, and Parent that of the group that it is in.
	// It is drawn when its own error would not show and its parents' would.
	Own, Parent Bound
}

// Bound is how far the triangles made from a group may be off the original, and where they are. Its error
// is above those of the group's clusters, and its box holds theirs.
type Bound struct {
	vecmath.AABB
	// Error is in the mesh's units. It bounds the distance between the two surfaces, both ways, and includes
	// estimates of how far textures slide, of what normals and colours lose, and of how far foliage moves.
	// It is 0 for the mesh's own triangles, and NoParent where there is no group.
	Error float32
}

// NoParent is the Parent.Error of a cluster that nothing replaces.
const NoParent = math.MaxFloat32

// In reports whether the cluster is one of those that make up the mesh, when an error is allowed everywhere.
func (c *Cluster) In(allowed float32) bool { return c.Own.Error <= allowed && allowed < c.Parent.Error }

// Vertex is one that simplifying has added. It has the attributes of one of the mesh's, in another place.
type Vertex struct {
	Source   uint32
	Position mgl32.Vec3
}

// Hierarchy is a mesh at every level of detail.
type Hierarchy struct {
	// Indices begin with the mesh's own triangles, in another order.
	Indices []uint32
	// Clusters are in order of falling Parent.Error, so those that an error needs are among the first so many.
	Clusters []Cluster
	// Added are numbered after the mesh's own vertices, and lie within their box.
	Added []Vertex
}

// IndicesOf returns those of one of its clusters.
func (h *Hierarchy) IndicesOf(c *Cluster) []uint32 { return h.Indices[c.FirstIndex:][:3*c.Triangles] }

// Triangles returns how many the mesh has, when an error is allowed everywhere.
func (h *Hierarchy) Triangles(allowed float32) (count int) {
	for i := 0; i < len(h.Clusters) && allowed < h.Clusters[i].Parent.Error; i++ {
		if c := &h.Clusters[i]; c.In(allowed) {
			count += int(c.Triangles)
		}
	}
	return count
}

// Roots returns the number of clusters that have no parent.
func (h *Hierarchy) Roots() (count int) {
	for count < len(h.Clusters) && h.Clusters[count].Parent.Error == NoParent {
		count++
	}
	return count
}
