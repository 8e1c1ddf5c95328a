package scene

import (
	"errors"
	"fmt"
	"slices"
)

// ErrNoVariant reports a name that none of a model's variants has.
var ErrNoVariant = errors.New("scene: no such variant")

// Variant is one of the looks that a node can have: as a rule, the same shape in other materials.
type Variant struct {
	// Name is empty for the default.
	Name string
	Mesh *Mesh
}

// Variants returns the names of the variants at and under root, each once, without the default's.
// Under the zero NodeID is the whole scene.
func (s *Scene) Variants(root NodeID) (names []string) {
	seen := map[string]bool{"": true}
	for id := range s.Meshes(root) {
		for _, v := range s.content(id.index).Variants {
			if !seen[v.Name] {
				seen[v.Name], names = true, append(names, v.Name)
			}
		}
	}
	return names
}

// SetVariant gives each node at and under root the mesh of its variant of that name, if it has one.
// The empty name returns to the default. Under the zero NodeID is the whole scene.
func (s *Scene) SetVariant(root NodeID, name string) error {
	if !s.hasOrIsRoot(root) {
		return ErrNoNode
	}
	found := name == ""
	for id := range s.Meshes(root) {
		n := s.content(id.index)
		i := slices.IndexFunc(n.Variants, func(v Variant) bool { return v.Name == name })
		if i < 0 {
			continue
		}
		found = true
		if mesh := s.lightmapped(id, n.Variants[i].Mesh); mesh != n.Mesh {
			n.Mesh = mesh
			s.markReplaced(id.index)
		}
	}
	if found {
		return nil
	}
	if names := s.Variants(root); names != nil {
		return fmt.Errorf("%w %.60q; choose one of %.60q", ErrNoVariant, name, names)
	}
	return fmt.Errorf("%w %.60q; the model has none", ErrNoVariant, name)
}

// lightmapped returns the bake's version of a mesh, if the node was baked with it.
func (s *Scene) lightmapped(id NodeID, mesh *Mesh) *Mesh {
	for _, bake := range s.Bakes() {
		if baked := bake.lighting().Nodes[id]; baked.Original == any(mesh) {
			mesh, _ = baked.Mesh.(*Mesh)
			break
		}
	}
	return mesh
}
