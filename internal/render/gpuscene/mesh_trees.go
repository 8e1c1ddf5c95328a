package gpuscene

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/bvh"
	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

// meshTree is the tree of a model's triangles, of a deformed instance's, or of all the scenery's.
type meshTree struct {
	parts  []treePart
	rest   *restTree   // For a deformed instance, which shares it with others.
	buffer *gpu.Buffer // The nodes, and then the triangles.
	bounds vecmath.AABB
	refit  spirv.Refit
	fitted uint32 // The tick of its last refit.
}

// treeOwner is a model, and for a tree of its own a deformed instance.
type treeOwner struct {
	*model
	*dynamicInstance
}

func (n *node) treeOwner() treeOwner {
	if n.dynamic.deformed() {
		return treeOwner{n.model, n.dynamic}
	}
	return treeOwner{model: n.model}
}

func (o treeOwner) isIn(sc *Scene) bool {
	return sc.models[o.modelKey] == o.model && (o.dynamicInstance == nil || o.deformed())
}

// treePart is all that a tree takes from one submesh.
type treePart struct {
	*shape
	material *Material
	submesh  uint32
	flags    uint32 // As its triangles have them.
	level    int
	// toWorld is for scenery, and otherwise zero.
	toWorld vecmath.Rows
}

const (
	leafTriangles    = 2  // Four trace a tenth slower on the H100.
	bytesPerTriangle = 80 // About what a tree takes.
)

// partOf takes a submesh so many levels down. An emitter is sampled at its finest, so it stays there.
func partOf(p *submesh, coarser int) treePart {
	if p.material.emits() {
		coarser = 0
	}
	return treePart{shape: p.shape, material: p.material, submesh: uint32(p.index), flags: p.material.key.Flags, level: min(coarser, len(p.rayLevels)-1)}
}

func appendParts(parts []treePart, m *model, coarser int) []treePart {
	for i := range m.submeshes {
		parts = append(parts, partOf(&m.submeshes[i], coarser))
	}
	return parts
}

func (p treePart) size() int { return p.rayLevels[p.level].triangles }

// fits reports whether the tree has the triangles that a model's should, or finer ones, wherever their vertices are.
func (t *meshTree) fits(m *model, coarser int) bool {
	for i := range m.submeshes {
		if want := partOf(&m.submeshes[i], coarser); t.parts[i].flags != want.flags || t.parts[i].level > want.level {
			return false
		}
	}
	return true
}

func (t *meshTree) isAtLevel(m *model, coarser int) bool {
	return slices.EqualFunc(t.parts, m.submeshes, func(part treePart, p submesh) bool { return part.level == partOf(&p, coarser).level })
}

// isEdited reports whether a model's vertices have moved since its tree was built.
func (t *meshTree) isEdited(m *model) bool {
	return !slices.EqualFunc(t.parts, m.submeshes, func(part treePart, p submesh) bool { return part.shape == p.shape })
}

func (t *meshTree) emits() bool {
	return slices.ContainsFunc(t.parts, func(p treePart) bool { return p.material.emits() })
}

// retire does nothing to nil.
func (t *meshTree) retire(device *gpu.Device) {
	if t != nil {
		device.Retire(t.buffer)
	}
}

// restTree is a tree in its rest pose, whose triangles name their submeshes by their places among its parts.
type restTree struct {
	*bvh.Wide
	triangles []spirv.RayTriangle
}

// placedCluster is a cluster of a tree's part, and the place of its first triangle among all the tree's.
type placedCluster struct {
	*meshlet.Cluster
	part, first int
}

// triangleGrain is the triangles that are worth a core.
const triangleGrain = 1 << 15

func (t *restTree) build(parts []treePart) {
	var clusters []placedCluster
	size := 0
	for i, part := range parts {
		for k := range part.hierarchy.Clusters {
			if c := &part.hierarchy.Clusters[k]; c.In(part.rayLevels[part.level].error) {
				clusters, size = append(clusters, placedCluster{c, i, size}), size+int(c.Triangles)
			}
		}
	}
	boxes, owners := make([]vecmath.AABB, size), make([]int32, size)
	triangle := func(i int32) spirv.RayTriangle {
		c := &clusters[owners[i]]
		return parts[c.part].triangle(c.part, c.FirstIndex+3*(i-int32(c.first)))
	}
	parallel.For(len(clusters), triangleGrain/meshlet.MaxTriangles, func(first, end int) {
		for k := first; k < end; k++ {
			for i := clusters[k].first; i < clusters[k].first+int(clusters[k].Triangles); i++ {
				owners[i], boxes[i] = int32(k), vecmath.EmptyAABB
				corners := triangle(int32(i))
				boxes[i].AddPoint(corners.A)
				boxes[i].AddPoint(corners.B)
				boxes[i].AddPoint(corners.C)
			}
		}
	})
	t.Wide = bvh.NewWide(boxes, leafTriangles)
	t.triangles = make([]spirv.RayTriangle, len(t.Order))
	parallel.For(len(t.Order), triangleGrain, func(first, end int) {
		for place := first; place < end; place++ {
			t.triangles[place] = triangle(t.Order[place])
		}
	})
}

// triangle returns the one whose indices begin at some place in the hierarchy, as that of a part with some number.
func (p *treePart) triangle(number int, at int32) spirv.RayTriangle {
	var corners [3]mgl32.Vec3
	for k := range corners {
		if corners[k] = p.positions[p.hierarchy.Indices[int(at)+k]]; p.toWorld != (vecmath.Rows{}) {
			local := corners[k].Vec4(1)
			corners[k] = mgl32.Vec3{p.toWorld[0].Dot(local), p.toWorld[1].Dot(local), p.toWorld[2].Dot(local)}
		}
	}
	return spirv.RayTriangle{A: corners[0], B: corners[1], C: corners[2], Submesh: uint32(number), FirstIndex: p.FirstIndex + uint32(at), Flags: p.flags}
}

// build sets up its copy to the device too.
func (t *meshTree) build(device *gpu.Device) (err error) {
	rest := cmp.Or(t.rest, new(restTree))
	if rest.Wide == nil {
		rest.build(t.parts)
	}
	triangles, nodes := rest.triangles, gpu.Bytes(rest.Nodes)
	if t.rest != nil {
		triangles = slices.Clone(triangles)
	}
	for i := range triangles {
		triangles[i].Submesh = t.parts[triangles[i].Submesh].submesh
	}
	t.buffer, err = device.NewBuffer(gpu.BufferDesc{
		Name: "a tree of triangles", Bytes: len(nodes) + gpu.SizeOf[spirv.RayTriangle](len(triangles)),
		Usage: gpu.StorageRead | gpu.StorageWrite | gpu.CopyTarget, Shared: true, ByAddress: true,
	}, gpu.Memory{})
	if err != nil {
		return err
	}
	t.bounds, t.refit = rest.Bounds, spirv.Refit{
		Nodes: t.buffer.Address, Triangles: t.buffer.Address.Plus(uint64(len(nodes))), TriangleCount: uint32(len(triangles)), Depths: uint32(len(rest.FirstNodes) - 1),
	}
	copy(t.refit.FirstNodes[:], rest.FirstNodes)
	return cmp.Or(device.Write(t.buffer, 0, nodes), device.Write(t.buffer, len(nodes), gpu.Bytes(triangles)))
}
