package gpu

import (
	"encoding/binary"
	"errors"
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

// The parts of SPIR-V that describe an interface.
const (
	spirvMagic       = 0x07230203
	spirvHeaderWords = 5

	opExecutionMode    = 16
	opTypeImage        = 25
	opTypeSampledImage = 27
	opTypePointer      = 32
	opVariable         = 59
	opDecorate         = 71

	modeLocalSize      = 17
	decorationBinding  = 33
	classUniform       = 2
	classStorageBuffer = 12
)

// read adds what a SPIR-V module declares.
func (in *Interface) read(code string) error {
	words := make([]uint32, len(code)/4)
	if _, err := binary.Decode([]byte(code), binary.LittleEndian, words); err != nil || len(words) < spirvHeaderWords || words[0] != spirvMagic {
		return errors.New("not SPIR-V")
	}
	bindings := map[uint32]uint32{}   // By variable. Decorations come before types, and types before variables.
	kinds := map[uint32]BindingKind{} // By type.
	for words = words[spirvHeaderWords:]; len(words) > 0; {
		op, length := words[0]&0xffff, int(words[0]>>16)
		if length == 0 || length > len(words) {
			return errors.New("the SPIR-V is cut short")
		}
		var operand [4]uint32
		copy(operand[:], words[1:length])
		words = words[length:]

		switch {
		case op == opExecutionMode && operand[1] == modeLocalSize:
			in.Group = [2]int{int(operand[2]), int(operand[3])}
		case op == opDecorate && operand[1] == decorationBinding:
			bindings[operand[0]] = operand[2]
		case op == opTypeImage:
			kinds[operand[0]] = StorageImage
		case op == opTypeSampledImage:
			kinds[operand[0]] = SampledImage
		case op == opTypePointer && operand[1] == classUniform:
			kinds[operand[0]] = UniformBuffer
		case op == opTypePointer && operand[1] == classStorageBuffer:
			kinds[operand[0]] = StorageBuffer
		case op == opTypePointer:
			kinds[operand[0]] = kinds[operand[2]]
		case op == opVariable:
			if binding, ok := bindings[operand[1]]; ok && binding >= MaxBindings {
				return fmt.Errorf("binding %d is past the limit of %d", binding, MaxBindings)
			} else if ok {
				in.Bindings[binding] = kinds[operand[0]]
			}
		}
	}
	return nil
}
