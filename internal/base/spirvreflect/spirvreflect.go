// Package spirvreflect reads what a SPIR-V module says of itself outside its functions. The module
// need not be trusted.
package spirvreflect

import (
	"cmp"
	"slices"
)

// Module is a shader's interface. Names are empty unless it was compiled with them.
type Module struct {
	Version      uint32
	Capabilities []uint32
	Extensions   []string
	// HasMain says that it has a compute entry point of that name, whose work group has the size Group.
	HasMain bool
	Group   [3]int
	// HasVertexMain and HasFragmentMain say the same of the other stages.
	HasVertexMain, HasFragmentMain bool
	// Inputs and Outputs are the variables that have a location.
	Inputs, Outputs []Varying
	// Whole says that each function that it names is there.
	Whole bool
	// Resources are in the order of their bindings. Two may share one.
	Resources   []Resource
	Constants   []Constant
	Push        Type
	SharedBytes int
}

// Kind is what a shader expects at a binding.
type Kind uint8

// The kinds. Unbound also stands for one that Keel does not bind, such as a sampler alone.
const (
	Unbound Kind = iota
	SampledImage
	StorageImage
	UniformBuffer
	StorageBuffer
)

func (k Kind) String() string {
	return [...]string{"nothing", "a sampled image", "a storage image", "a uniform buffer", "a storage buffer"}[k]
}

// Resource is an image or a buffer. A buffer has the name of its block.
type Resource struct {
	Name         string
	Set, Binding int
	Kind         Kind
	Array        bool
	// Bytes is the least that a buffer must hold.
	Bytes               int
	ReadOnly, WriteOnly bool
	// Plain2D says that an image holds floats, and has no layers, samples or depth comparison.
	Plain2D bool
	// Format is a storage image's, as SPIR-V numbers them.
	Format int
}

// Varying is an input or an output of a stage.
type Varying struct {
	Location int
	Type
}

// Constant is a specialisation constant.
type Constant struct {
	Name        string
	ID, Default uint32
	Bool        bool
}

// Parse reads a module.
func Parse(code string) (*Module, error) {
	p, err := parse(code)
	if err != nil {
		return nil, err
	}
	m := &p.Module
	m.Whole = true
	for _, whole := range p.functions {
		m.Whole = m.Whole && whole
	}
	for _, v := range p.variables {
		switch location, located := p.decorations[decoration{v.id, whole, decorationLocation}]; v.class {
		case classInput:
			if located {
				m.Inputs = append(m.Inputs, Varying{int(location), v.Type})
			}
		case classOutput:
			if located {
				m.Outputs = append(m.Outputs, Varying{int(location), v.Type})
			}
		case classPushConstant:
			if v.Bytes >= m.Push.Bytes {
				m.Push = v.Type
			}
		case classWorkgroup:
			m.SharedBytes += v.Bytes
		case classUniformConstant, classUniform, classStorageBuffer:
			m.Resources = append(m.Resources, p.resource(v))
		}
	}
	slices.SortStableFunc(m.Resources, func(a, b Resource) int { return cmp.Compare(a.Binding, b.Binding) })
	return m, nil
}

func (p *parser) resource(v variable) Resource {
	texel, dimensions, depth, layered, multisampled := v.image.at(0), v.image.at(1), v.image.at(2), v.image.at(3), v.image.at(4)
	const flat = 1 // SPIR-V's name for it is 2D.
	r := Resource{
		Name: cmp.Or(v.Name, p.names[decoration{v.id, whole, opName}]), Array: v.Array, Bytes: v.Bytes,
		Set: int(p.decorations[decoration{v.id, whole, decorationSet}]), Binding: int(p.decorations[decoration{v.id, whole, decorationBinding}]),
		ReadOnly: v.readOnly || p.decorated(v.id, whole, decorationNonWritable), WriteOnly: v.writeOnly || p.decorated(v.id, whole, decorationNonReadable),
		Plain2D: p.types[texel].op == opTypeFloat && dimensions == flat && depth != 1 && layered+multisampled == 0, Format: int(v.image.at(6)),
	}
	switch {
	case v.class == classStorageBuffer || p.decorated(v.block, whole, decorationBufferBlock): // The latter is SPIR-V 1.0's way.
		r.Kind = StorageBuffer
	case v.class == classUniform:
		r.Kind = UniformBuffer
	case v.op == opTypeSampledImage:
		r.Kind = SampledImage
	case v.op == opTypeImage && v.image.at(5) == 2: // Else it is sampled, and has no sampler.
		r.Kind = StorageImage
	}
	return r
}
