package scene

import (
	"slices"
	"strings"
)

// properties points the new animators' property tracks at the copies, and gives those their own
// of every camera and material that is animated. As with joints, an inner animator has the last word.
func (c *copier) properties(animators []*animator) {
	own := ownMaterials{materials: map[*Material]*Material{}, meshes: map[*Mesh]*Mesh{nil: nil}, variants: map[*Variant][]Variant{}}
	taken := map[target]bool{}
	for _, a := range animators {
		for i := range a.properties.bindings {
			b := &a.properties.bindings[i]
			wasTaken := taken[b.target]
			taken[b.target] = true
			switch b.node = c.copyOf(b.node); {
			case wasTaken:
				b.target = target{}
			case b.material != nil:
				b.material = own.material(b.material)
			case c.to.has(b.node) && strings.HasPrefix(b.property, "Camera."):
				if n := c.to.content(b.node.index); n.Camera != nil {
					n.Camera = new(*n.Camera)
				}
			}
		}
	}
	if len(own.materials) == 0 {
		return
	}
	for _, i := range c.copies[1:] {
		if i != 0 {
			n := c.to.content(i)
			n.Mesh, n.Variants = own.mesh(n.Mesh), own.variantsOf(n.Variants)
		}
	}
}

// ownMaterials maps a model's animated materials, and what leads to them, to those of one copy.
type ownMaterials struct {
	materials map[*Material]*Material
	meshes    map[*Mesh]*Mesh
	variants  map[*Variant][]Variant // By their first.
}

func (o ownMaterials) material(m *Material) *Material {
	if o.materials[m] == nil {
		o.materials[m] = new(*m)
	}
	return o.materials[m]
}

func (o ownMaterials) mesh(m *Mesh) *Mesh {
	if own, known := o.meshes[m]; known {
		return own
	}
	own := m
	for i := range m.Primitives {
		if material := o.materials[m.Primitives[i].Material]; material != nil {
			if own == m {
				own = new(*m)
				own.Primitives = slices.Clone(m.Primitives)
			}
			own.Primitives[i].Material = material
		}
	}
	o.meshes[m] = own
	return own
}

func (o ownMaterials) variantsOf(shared []Variant) []Variant {
	if len(shared) == 0 {
		return nil
	}
	own := o.variants[&shared[0]]
	if len(own) != len(shared) {
		own = slices.Clone(shared)
		for i := range own {
			own[i].Mesh = o.mesh(own[i].Mesh)
		}
		o.variants[&shared[0]] = own
	}
	return own
}
