package gpuscene

import (
	"slices"

	"github.com/keel/keel/internal/base/vecmath"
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
	bottomLevels
}

// treeOwner is a model, and for a tree of its own a deformed instance.
type treeOwner struct {
	*model
	*dynamicInstance
}

// ownerOf gives an override that emits a tree of its own if the shared one is coarse.
func (t *Trees) ownerOf(n *node) treeOwner {
	if n.model == nil {
		return treeOwner{}
	}
	owner := treeOwner{model: n.model.traced}
	if n.dynamic.deformed() {
		owner = treeOwner{n.model.twin, n.dynamic}
	}
	if t.Coarser > 0 && n.model.emits() {
		owner.model = n.model
	}
	return owner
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

// fits reports whether the tree has the triangles that a model's should, or finer ones, and can follow their vertices.
func (t *meshTree) fits(m *model, coarser int) bool {
	for i := range m.submeshes {
		if want := partOf(&m.submeshes[i], coarser); t.parts[i].flags != want.flags || t.parts[i].level > want.level {
			return false
		}
	}
	return !t.isFixed() || !t.isEdited(m)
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

// retire waits for the last top level that names it. It does nothing to nil.
func (t *meshTree) retire(device *gpu.Device) {
	if t == nil {
		return
	}
	if t.dropped = true; t.holders == 0 {
		device.Retire(t.buffer)
		for _, s := range t.structures {
			device.Retire(s)
		}
	}
}
