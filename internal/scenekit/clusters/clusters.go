// Package clusters builds the hierarchy of clusters of a mesh's primitive, alike for the renderer and for the cooker.
package clusters

import (
	"cmp"
	"runtime"
	"sync"
	"weak"

	"github.com/keel/keel/internal/data/materialshader"
	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/scene"
)

// Needs is what a material asks of the triangles that it is on.
type Needs struct {
	tangents   bool
	tangentSet int
	// foliage says that loose pieces may be leaves.
	foliage bool
	// Displaced says that its shader moves the vertices, so that no coarser level would have a known error.
	Displaced bool
}

// NeedsOf takes nil for the default material.
func NeedsOf(m *scene.Material) Needs {
	if m == nil {
		return Needs{}
	}
	bumps := cmp.Or(m.NormalMap, m.ClearCoatNormalMap, m.AnisotropyMap)
	return Needs{
		tangents: bumps.Image != nil || m.Hair != nil || m.Shader != nil || m.Anisotropy > 0, tangentSet: bumps.UVSet,
		foliage: m.AlphaMode == scene.AlphaMask || m.DoubleSided, Displaced: (*materialshader.Program)(m.Shader).ForVertices() != nil,
	}
}

// Cover reports whether triangles that were made for these will do for others. Any levels of detail have a known error.
func (n Needs) Cover(others Needs) bool {
	return n.Displaced == others.Displaced && (!others.tangents || n.tangents && n.tangentSet == others.tangentSet)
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
	o := meshlet.Options{Simplify: len(p.Targets) == 0 && p.Cache == nil && !n.Displaced, Rigid: len(p.Influences) == 0, Foliage: n.foliage}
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

// built has a weak pointer to each hierarchy, by its builtKey.
var built sync.Map

type builtKey struct {
	mesh     weak.Pointer[scene.Mesh]
	index    int
	checksum uint64
}

// Of returns the hierarchy that was cooked for that input, or one that was built for it and that someone
// still holds, or else builds it.
func (n Needs) Of(mesh *scene.Mesh, index int, p *scene.Primitive) *meshlet.Hierarchy {
	m, o := n.Input(mesh, index, p)
	if h := (*meshlet.Library)(mesh.Clusters).Find(m, o); h != nil {
		return h
	}
	key := builtKey{weak.Make(mesh), index, meshlet.KeyOf(m, o)}
	if known, ok := built.Load(key); ok {
		if h := known.(weak.Pointer[meshlet.Hierarchy]).Value(); h != nil {
			return h
		}
	}
	h := meshlet.Build(m, o)
	entry := weak.Make(h)
	built.Store(key, entry)
	runtime.AddCleanup(h, func(key builtKey) { built.CompareAndDelete(key, entry) }, key)
	return h
}
