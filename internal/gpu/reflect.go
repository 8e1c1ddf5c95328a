package gpu

import (
	"cmp"
	"fmt"

	"github.com/keel/keel/internal/vk"
)

// MaxBindings is the number of bindings that a shader may use, all in set 0.
const MaxBindings = 32

// BindingKind is what a shader expects at a binding.
type BindingKind uint8

// The kinds of binding.
const (
	Unbound BindingKind = iota
	SampledImage
	StorageImage
	UniformBuffer
	StorageBuffer
)

func (k BindingKind) String() string {
	return [...]string{"nothing", "a sampled image", "a storage image", "a uniform buffer", "a storage buffer"}[k]
}

var descriptorTypes = [...]vk.DescriptorType{
	SampledImage: vk.DescriptorTypeCombinedImageSampler, StorageImage: vk.DescriptorTypeStorageImage,
	UniformBuffer: vk.DescriptorTypeUniformBuffer, StorageBuffer: vk.DescriptorTypeStorageBuffer,
}

// Interface is what a pipeline's shaders declare.
type Interface struct {
	Bindings [MaxBindings]BindingKind
	// Group is the width and height of a compute shader's work group.
	Group [2]int
}

// read adds what a SPIR-V module declares.
func (in *Interface) read(code string) error {
	m, err := parse(code)
	if err != nil {
		return err
	}
	in.Group = [2]int{int(m.group[0]), int(m.group[1])}
	for _, v := range m.variables {
		if v.class != classUniformConstant && v.class != classUniform && v.class != classStorageBuffer {
			continue
		}
		if binding, ok := m.decorations[decoration{v.id, whole, decorationBinding}]; ok && binding >= MaxBindings {
			return fmt.Errorf("binding %d is past the limit of %d", binding, MaxBindings)
		} else if ok {
			in.Bindings[binding] = m.kindOf(v)
		}
	}
	return nil
}

func (m *module) kindOf(v variable) BindingKind {
	switch {
	case v.class == classStorageBuffer || m.decorated(v.block, whole, decorationBufferBlock): // The latter is SPIR-V 1.0's way.
		return StorageBuffer
	case v.class == classUniform:
		return UniformBuffer
	case v.op == opTypeSampledImage:
		return SampledImage
	case v.op == opTypeImage && v.image.at(5) == 2: // Else it is sampled, and has no sampler.
		return StorageImage
	}
	return Unbound
}

// dataType is a type of SPIR-V. A pointer is the same as what it points to, and an array is the
// same as its element but for its size.
type dataType struct {
	op            uint32
	array         bool
	bytes         int // Not counting an array of unknown length.
	rows, columns int
	// image is the operands of an image's type, from the type of its texels on.
	image operands
	// block is a struct's ID. It is readOnly or writeOnly if all its members are.
	block               uint32
	readOnly, writeOnly bool
}

func (m *module) dataType(op uint32, o operands) dataType {
	part := m.types[o.at(1)]
	times := func(bytes int, count uint32) int { return min(bytes, 1<<30) * int(count) } // Cannot overflow.
	switch op {
	case opTypeBool:
		return dataType{op: op, bytes: 4}
	case opTypeInt, opTypeFloat:
		return dataType{op: op, bytes: int(o.at(1) / 8)}
	case opTypeVector:
		return dataType{op: op, bytes: times(part.bytes, o.at(2)), rows: int(o.at(2))}
	case opTypeMatrix:
		return dataType{op: op, bytes: times(part.bytes, o.at(2)), rows: part.rows, columns: int(o.at(2))}
	case opTypeImage:
		return dataType{op: op, image: o.from(1)}
	case opTypeSampledImage:
		return dataType{op: op, image: part.image}
	case opTypeArray, opTypeRuntimeArray:
		stride := cmp.Or(int(m.decorations[decoration{o.at(0), whole, decorationArrayStride}]), part.bytes)
		part.array, part.bytes = true, times(stride, m.values[o.at(2)])
		return part
	case opTypeStruct:
		return m.structure(o.at(0), o.from(1))
	case opTypePointer:
		return m.types[o.at(2)]
	}
	return dataType{op: op}
}

func (m *module) structure(id uint32, members operands) dataType {
	s := dataType{op: opTypeStruct, block: id, readOnly: true, writeOnly: true}
	for i, member := range members {
		i, t := uint32(i), m.types[member]
		if stride, ok := m.decorations[decoration{id, i, decorationMatrixStride}]; ok && !t.array {
			if t.bytes = t.columns * int(stride); m.decorated(id, i, decorationRowMajor) {
				t.bytes = t.rows * int(stride)
			}
		}
		start := s.bytes
		if offset, ok := m.decorations[decoration{id, i, decorationOffset}]; ok {
			start = int(offset)
		}
		s.bytes = max(s.bytes, start+t.bytes)
		s.readOnly = s.readOnly && m.decorated(id, i, decorationNonWritable)
		s.writeOnly = s.writeOnly && m.decorated(id, i, decorationNonReadable)
	}
	return s
}
