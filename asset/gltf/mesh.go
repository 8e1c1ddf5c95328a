package gltf

import (
	"fmt"

	"github.com/keel/keel/scene"
)

// mesh is a scene.Mesh that nodes can point to while its geometry is still to be read.
type mesh struct {
	*scene.Mesh
	label      string
	parts      []part
	hasJoints  bool
	skinJoints int // The joints of the smallest skin to which a node binds it; zero for none.

	variants     []scene.Variant
	variantParts map[*scene.Mesh][]part // Of those that differ from the default.
}

type part struct {
	geometry *geometry
	material *material
}

func (l *loader) mesh(r ref) (*mesh, error) {
	if m, ok := l.meshes[r]; ok {
		return m, nil
	}
	source, err := find(l.doc.Meshes, r, "mesh")
	if err != nil {
		return nil, err
	}
	m := &mesh{Mesh: &scene.Mesh{Name: source.Name}, label: label("mesh", r.index, source.Name)}
	targets := 0
	for i := range source.Primitives {
		primitive := &source.Primitives[i]
		material, err := l.material(primitive.Material)
		if err != nil {
			return nil, located(m.label, err)
		}
		geometry, err := l.geometry(primitive, material, m.label)
		if err != nil {
			return nil, located(m.label, err)
		}
		m.parts = append(m.parts, part{geometry, material})
		m.hasJoints = m.hasJoints || primitive.Attributes["JOINTS_0"].set
		targets = max(targets, len(primitive.Targets))
	}
	if targets > 0 {
		m.Weights = make([]float32, targets)
		copy(m.Weights, source.Weights)
	}
	l.meshes[r] = m
	return m, located(m.label, l.readVariants(m, source))
}

// finishMeshes fills each mesh with the geometry that the jobs have read.
func (l *loader) finishMeshes() error {
	for i := range l.doc.Meshes {
		m, used := l.meshes[ref{i, true}]
		if !used {
			continue
		}
		if err := l.finishMesh(m, m.Mesh, m.parts); err != nil {
			return err
		}
		for _, v := range m.variants {
			if err := l.finishMesh(m, v.Mesh, m.variantParts[v.Mesh]); err != nil {
				return err
			}
		}
	}
	return nil
}

// finishMesh fills m itself, or one of its variants.
func (l *loader) finishMesh(m *mesh, into *scene.Mesh, parts []part) error {
	for _, part := range parts {
		for _, note := range part.geometry.notes {
			l.warn("%s: %s", m.label, note)
		}
		p := part.geometry.Primitive
		if len(p.Indices) == 0 {
			continue
		}
		skinned := m.skinJoints > 0 && len(p.Influences) > 0
		if last := part.geometry.lastJoint; skinned && last >= m.skinJoints {
			return fmt.Errorf("%s: joint %d is past the %d of its skin", m.label, last, m.skinJoints)
		}
		if p.Material = part.material.Material; p.Material != nil && !part.material.groupIsChosen && (skinned || len(p.Targets) > 0) {
			p.Material.TextureGroup = scene.CharacterTextures
		}
		into.Primitives = append(into.Primitives, p)
	}
	return nil
}
