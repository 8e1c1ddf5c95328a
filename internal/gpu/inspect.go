package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/keel/keel/internal/base/spirvreflect"
	"github.com/keel/keel/internal/gpu/internal/vk"
)

// Shader is what someone else's compute shader asks of whoever runs it.
type Shader struct {
	Resources []Resource
	// Group is the width and height of its work group.
	Group     [2]int
	PushBytes int
	// Defaults leave its specialisation constants as it declares them.
	Defaults Constants
}

// Resource is a shader's image or buffer. An image is 2D, and holds floats.
type Resource struct {
	spirvreflect.Resource
	// Qualifier is a storage image's format in GLSL, if it has one.
	Qualifier string
}

// qualifiers are SPIR-V's image formats that hold floats, in its order.
var qualifiers = []string{
	"", "rgba32f", "rgba16f", "r32f", "rgba8", "rgba8_snorm", "rg32f", "rg16f", "r11f_g11f_b10f", "r16f", "rgba16",
	"rgb10_a2", "rg16", "rg8", "r16", "r8", "rgba16_snorm", "rg16_snorm", "rg8_snorm", "r16_snorm", "r8_snorm",
}

// Inspect reads a compute shader, and checks that the device can run it. It does not look into
// the shader's functions.
func (d *Device) Inspect(code string) (*Shader, error) {
	m, err := spirvreflect.Parse(code)
	switch {
	case err != nil:
		return nil, err
	case !m.Whole:
		return nil, spirvreflect.ErrCutShort
	case !m.HasMain:
		return nil, errors.New("the SPIR-V has no compute shader named main")
	}
	s := &Shader{Group: [2]int(m.Group[:]), PushBytes: m.Push.Bytes}
	for _, c := range m.Constants {
		if int(c.ID) < len(s.Defaults) {
			s.Defaults[c.ID] = c.Default
		}
	}
	for _, r := range m.Resources {
		if err := checkResource(r); err != nil {
			return nil, fmt.Errorf("binding %d %w", r.Binding, err)
		}
		s.Resources = append(s.Resources, Resource{r, qualifiers[r.Format]})
	}
	return s, cmp.Or(d.checkFeatures(m), d.checkLimits(m, s))
}

func checkResource(r spirvreflect.Resource) error {
	switch isImage := r.Kind == SampledImage || r.Kind == StorageImage; {
	case r.Set != 0:
		return fmt.Errorf("is in set %d, and there is only set 0", r.Set)
	case r.Binding >= MaxBindings:
		return fmt.Errorf("is past the limit of %d", MaxBindings)
	case r.Array:
		return errors.New("is an array; give each image or buffer a binding of its own")
	case r.Kind == Unbound || isImage && !r.Plain2D || r.Format >= len(qualifiers):
		return errors.New("must be a sampler2D, an image2D or a block")
	}
	return nil
}

// SPIR-V's capabilities.
var (
	// Matrix, Shader, StorageImageExtendedFormats, ImageQuery, DerivativeControl and StorageImageWriteWithoutFormat.
	enabledCapabilities = []uint32{0, 1, 49, 50, 51, 56}
	capabilityNames     = map[uint32]string{
		9: "Float16", 10: "Float64", 11: "Int64", 12: "Int64Atomics", 22: "Int16", 25: "ImageGatherExtended", 39: "Int8",
		55: "StorageImageReadWithoutFormat", 4433: "StorageBuffer16BitAccess", 5302: "RuntimeDescriptorArray",
		5345: "VulkanMemoryModel", 5347: "PhysicalStorageBufferAddresses",
	}
	coreExtensions = []string{"SPV_KHR_storage_buffer_storage_class", "SPV_KHR_non_semantic_info", "SPV_KHR_float_controls"}
)

// The capabilities of subgroups are in the order of Vulkan's bits for them.
const firstSubgroupCapability, subgroupCapabilities = 61, 8

func (d *Device) checkFeatures(m *spirvreflect.Module) error {
	const oldest, newest = 0x10000, 0x10600
	if m.Version < oldest || m.Version > newest || m.Version&0xff != 0 {
		return Unsupported("the SPIR-V is of version %d.%d, and Vulkan 1.3 takes 1.0 to 1.6", m.Version>>16, m.Version>>8&0xff)
	}
	a := d.scratch()
	properties := vk.New(a, vk.PhysicalDeviceProperties2{PNext: vk.Next(a, vk.PhysicalDeviceSubgroupProperties{})})
	d.vk.GetPhysicalDeviceProperties2(d.physical, properties)
	subgroups := (*vk.PhysicalDeviceSubgroupProperties)(properties.PNext).SupportedOperations
	for _, c := range m.Capabilities {
		if bit := c - firstSubgroupCapability; bit < subgroupCapabilities {
			if subgroups>>bit&1 == 0 {
				return Unsupported("the shader needs subgroup operations (capability %d) that %s lacks", c, d.Name)
			}
		} else if !slices.Contains(enabledCapabilities, c) {
			return Unsupported("the shader needs the capability %s, which Keel does not offer", cmp.Or(capabilityNames[c], fmt.Sprint(c)))
		}
	}
	for _, name := range m.Extensions {
		if !slices.Contains(coreExtensions, name) {
			return Unsupported("the shader needs the extension %s, which Keel does not offer", name)
		}
	}
	return nil
}

func (d *Device) checkLimits(m *spirvreflect.Module, s *Shader) error {
	if slices.Min(m.Group[:]) == 0 {
		return errors.New("the shader gives no size for its work group")
	}
	limits, in := &d.properties.Limits, Interface{Group: m.Group}
	for _, r := range s.Resources {
		in.Bindings[r.Binding%MaxBindings] = r.Kind // A binding past the limit is refused elsewhere.
	}
	return cmp.Or(d.checkInterface(&in), checkDemands(
		demand{"bytes of shared memory", m.SharedBytes, limits.MaxComputeSharedMemorySize},
		demand{"bytes of push constants", s.PushBytes, maxPushBytes},
	))
}
