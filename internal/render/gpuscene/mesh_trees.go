package gpuscene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/bvh"
	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// meshTree is the tree of a model's triangles, of a deformed instance's, or of all the scenery's.
type meshTree struct {
	parts     []treePart
	buffer    *gpu.Buffer // The nodes, and then the triangles.
	triangles gpu.Address
	bounds    vecmath.AABB
	refit     spirv.Refit
	tick      uint32 // The last in which an instance had it.
}

// treeOwner is a model, and for a tree of its own a deformed instance. The scenery's is zero.
type treeOwner struct {
	*model
	*dynamicInstance
}

// treePart is all that a tree takes from one submesh. The tree is built again if that changes.
type treePart struct {
	*shape
	of    *submesh
	flags uint32 // As its triangles have them.
	level int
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
	return treePart{shape: p.shape, of: p, flags: p.material.key.Flags, level: min(coarser, int(p.LevelCount)-1)}
}

// bytes is an estimate, since a level's clusters need not be full.
func (p treePart) bytes() int {
	return bytesPerTriangle * min(p.triangles(), int(p.Levels[p.level].Clusters)*meshlet.MaxTriangles)
}

// levelIndices returns the corners of a level's triangles, and where they start among the submesh's.
// Only the finest level is kept on the CPU. The others come out the same each time that they are built.
func (p *submesh) levelIndices(source *scene.Primitive, level int) (indices []uint32, first int) {
	if level == 0 {
		return p.primitive.finest.Indices, 0
	}
	levels := p.primitive.key.(primitiveKey).buildLevels(source)
	l := levels.Levels[level]
	last := levels.Clusters[l.FirstCluster+l.Clusters-1]
	first = levels.Clusters[l.FirstCluster].FirstIndex
	return levels.Indices[first : last.FirstIndex+3*last.Triangles], first
}

// restTree is a tree in its rest pose, whose triangles name their submeshes by their places among its parts.
type restTree struct {
	*bvh.Wide
	triangles []spirv.RayTriangle
}

func newRestTree(parts []treePart) (*restTree, error) {
	var all []spirv.RayTriangle
	var boxes []vecmath.AABB
	for i, part := range parts {
		if part.triangles() == 0 {
			continue
		}
		source, err := part.of.primitive.key.(primitiveKey).source()
		if err != nil {
			return nil, err
		}
		if len(source.Positions) != part.of.primitive.vertices.count {
			return nil, fmt.Errorf("mesh %q has changed with no call of UpdateMesh", part.of.primitive.mesh.Name)
		}
		indices, first := part.of.levelIndices(&source, part.level)
		if part.toWorld != (vecmath.Rows{}) {
			toWorld := vecmath.MatrixOf(&part.toWorld)
			source.Positions = slices.Clone(source.Positions)
			for i, p := range source.Positions {
				source.Positions[i] = toWorld.Mul4x1(p.Vec4(1)).Vec3()
			}
		}
		for at := 0; at+2 < len(indices); at += 3 {
			a, b, c, box := source.Positions[indices[at]], source.Positions[indices[at+1]], source.Positions[indices[at+2]], vecmath.EmptyAABB
			box.AddPoint(a)
			box.AddPoint(b)
			box.AddPoint(c)
			all, boxes = append(all, spirv.RayTriangle{A: a, B: b, C: c, Submesh: uint32(i), FirstIndex: part.FirstIndex + uint32(first+at), Flags: part.flags}), append(boxes, box)
		}
	}
	t := &restTree{Wide: bvh.NewWide(boxes, leafTriangles)}
	for _, i := range t.Order {
		t.triangles = append(t.triangles, all[i])
	}
	return t, nil
}

// upload makes a copy for an owner.
func (rest *restTree) upload(device *gpu.Device, owner treeOwner, parts []treePart) (*meshTree, error) {
	triangles, nodes := slices.Clone(rest.triangles), gpu.Bytes(rest.Nodes)
	for i := range triangles {
		if place := &triangles[i].Submesh; owner.dynamicInstance != nil {
			*place = uint32(owner.dynamicInstance.submeshes[*place])
		} else {
			*place = uint32(parts[*place].of.index)
		}
	}
	buffer, err := device.NewBuffer(gpu.BufferDesc{
		Name: "a tree of triangles", Bytes: len(nodes) + gpu.SizeOf[spirv.RayTriangle](len(triangles)),
		Usage: gpu.StorageRead | gpu.StorageWrite | gpu.CopyTarget, Shared: true, ByAddress: true,
	}, gpu.Memory{})
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(device.Write(buffer, 0, nodes), device.Write(buffer, len(nodes), gpu.Bytes(triangles))); err != nil {
		device.Retire(buffer)
		return nil, err
	}
	t := &meshTree{parts: parts, bounds: rest.Bounds, buffer: buffer, triangles: buffer.Address.Plus(uint64(len(nodes)))}
	t.refit = spirv.Refit{Triangles: uint32(len(triangles)), Depths: uint32(len(rest.FirstNodes) - 1)}
	copy(t.refit.FirstNodes[:], rest.FirstNodes)
	return t, nil
}
