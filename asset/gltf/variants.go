package gltf

import (
	"fmt"
	"slices"

	"github.com/keel/keel/scene"
)

type variantsJSON struct {
	Variants []struct {
		Name string `json:"name"`
	} `json:"variants"`
}

type mappingsJSON struct {
	Mappings []struct {
		Material ref   `json:"material"`
		Variants []ref `json:"variants"`
	} `json:"mappings"`
}

// About what a scene.Variant and a scene.Primitive take.
const bytesPerVariant, bytesPerPrimitive = 32, 512

// nameVariants gives each variant a name of its own, by which it can be chosen.
func (l *loader) nameVariants() error {
	taken := map[string]bool{"": true}
	for i, v := range l.doc.Extensions.Variants.Variants {
		name := v.Name
		if name == "" {
			name = fmt.Sprint("variant ", i)
		}
		for taken[name] {
			name = fmt.Sprint(name, " ", i)
		}
		taken[name], l.variants = true, append(l.variants, name)
	}
	return nil
}

// readVariants lists every variant of the model for a mesh that any of them changes, so that one
// which leaves the mesh alone returns it to its default.
func (l *loader) readVariants(m *mesh, source *meshJSON) error {
	for i := range source.Primitives {
		primitive := &source.Primitives[i]
		for _, mapping := range primitive.Extensions.Variants.Mappings {
			material, err := l.material(mapping.Material)
			if err != nil {
				return err
			}
			geometry, err := l.geometry(primitive, material, m.label)
			if err != nil {
				return err
			}
			for _, variant := range mapping.Variants {
				parts, err := l.variantParts(m, variant)
				if err != nil {
					return err
				}
				parts[i] = part{geometry, material}
			}
		}
	}
	return nil
}

// variantParts returns those of one of a mesh's variants, which start as the default's.
func (l *loader) variantParts(m *mesh, variant ref) ([]part, error) {
	if _, err := find(l.variants, variant, "variant"); err != nil {
		return nil, err
	}
	if m.variants == nil {
		if err := l.budget.spend(len(l.variants), bytesPerVariant); err != nil {
			return nil, err
		}
		m.variants, m.variantParts = []scene.Variant{{Mesh: m.Mesh}}, map[*scene.Mesh][]part{}
		for _, name := range l.variants {
			m.variants = append(m.variants, scene.Variant{Name: name, Mesh: m.Mesh})
		}
	}
	v := &m.variants[1+variant.index]
	if v.Mesh == m.Mesh {
		if err := l.budget.spend(len(m.parts), bytesPerPrimitive); err != nil {
			return nil, err
		}
		v.Mesh = &scene.Mesh{Name: m.Name, Weights: m.Weights}
		m.variantParts[v.Mesh] = slices.Clone(m.parts)
	}
	return m.variantParts[v.Mesh], nil
}
