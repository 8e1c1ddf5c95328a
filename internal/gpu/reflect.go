package gpu

import (
	"fmt"

	"github.com/keel/keel/internal/base/spirvreflect"
	"github.com/keel/keel/internal/gpu/internal/vk"
)

// MaxBindings is the number of bindings that a shader may use in set 0. Keel's own shaders number
// theirs sparsely, under bindingNumbers.
const MaxBindings, bindingNumbers = 32, 64

// BindingKind is what a shader expects at a binding.
type BindingKind = spirvreflect.Kind

// The kinds of binding.
const (
	Unbound       = spirvreflect.Unbound
	SampledImage  = spirvreflect.SampledImage
	StorageImage  = spirvreflect.StorageImage
	UniformBuffer = spirvreflect.UniformBuffer
	StorageBuffer = spirvreflect.StorageBuffer
)

var descriptorTypes = [...]vk.DescriptorType{
	SampledImage: vk.DescriptorTypeCombinedImageSampler, StorageImage: vk.DescriptorTypeStorageImage,
	UniformBuffer: vk.DescriptorTypeUniformBuffer, StorageBuffer: vk.DescriptorTypeStorageBuffer,
}

// Interface is what a pipeline's shaders declare.
type Interface struct {
	Bindings [bindingNumbers]BindingKind
	// Bindless says that they use the set of all textures.
	Bindless bool
	// RayQueries says that they have code for those.
	RayQueries bool
	// Group is the size of a compute shader's work group.
	Group [3]int
}

// read adds what a SPIR-V module declares.
func (in *Interface) read(code string) error {
	m, err := spirvreflect.Parse(code)
	if err != nil {
		return err
	}
	in.Group, in.RayQueries = m.Group, in.RayQueries || m.HasRayQueries()
	for _, r := range m.Resources {
		if r.Set == bindlessSet {
			in.Bindless = true
			continue
		}
		if r.Binding >= len(in.Bindings) {
			return fmt.Errorf("binding %d is past the limit of %d", r.Binding, len(in.Bindings))
		}
		in.Bindings[r.Binding] = r.Kind
	}
	return nil
}
