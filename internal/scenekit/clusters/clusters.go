// Package clusters builds the hierarchy of clusters of a mesh's primitive, alike for the renderer and for the cooker.
package clusters

import (
	"cmp"

	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/scene"
)

// Needs is what a material asks of the triangles that it is on.
type Needs struct {
	tangents   bool
	tangentSet int
	// foliage says that loose pieces may be leaves.
	foliage bool
}

// NeedsOf takes nil for the default material.
func NeedsOf(m *scene.Material) Needs {
	if m == nil {
		return Needs{}
	}
	bumps := cmp.Or(m.NormalMap, m.ClearCoatNormalMap, m.AnisotropyMap)
	return Needs{bumps.Image != nil || m.Hair != nil || m.Shader != nil || m.Anisotropy > 0, bumps.UVSet, m.AlphaMode == scene.AlphaMask || m.DoubleSided}
}

// Complete returns a valid primitive with the normals and tangents that are needed.
func (n Needs) Complete(p scene.Primitive) scene.Primitive {
	if p.Topology == scene.Triangles && len(p.Normals) == 0 {
		p.GenerateNormals()
	}
	if p.Topology == scene.Triangles && len(p.Tangents) == 0 && n.tangents {
		p.GenerateTangents(n.tangentSet)
	}
	return p
}

// Input returns what [meshlet.Build] takes for a mesh's primitive, given that as Complete returns it.
func (n Needs) Input(mesh *scene.Mesh, index int, p *scene.Primitive) (meshlet.Mesh, meshlet.Options) {
	o := meshlet.Options{Simplify: len(p.Targets) == 0 && p.Cache == nil, Rigid: len(p.Influences) == 0, Foliage: n.foliage}
	if len(mesh.Primitives) > 1 {
		o.Neighbours = func(yield func(meshlet.Mesh) bool) {
			for i := range mesh.Primitives {
				if other := &mesh.Primitives[i]; i != index && !yield(meshlet.Mesh{Indices: other.Indices, Positions: other.Positions}) {
					return
				}
			}
		}
	}
	return meshlet.Mesh{Indices: p.Indices, Positions: p.Positions, Normals: p.Normals, UV: p.UV, Colors: p.Colors, Tangents: p.Tangents}, o
}

// Of returns the hierarchy that was cooked for that input, or else builds it.
func (n Needs) Of(mesh *scene.Mesh, index int, p *scene.Primitive) *meshlet.Hierarchy {
	m, o := n.Input(mesh, index, p)
	if h := (*meshlet.Library)(mesh.Clusters).Find(m, o); h != nil {
		return h
	}
	return meshlet.Build(m, o)
}
