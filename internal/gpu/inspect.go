package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/keel/keel/internal/base/spirvreflect"
	"github.com/keel/keel/internal/gpu/internal/vk"
)

// Shader is what someone else's compute shader, or pair of a vertex and a fragment shader, asks of whoever runs it.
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
	m, err := parseWhole(code)
	if err != nil {
		return nil, err
	}
	if !m.HasMain {
		return nil, errors.New("the SPIR-V has no compute shader named main")
	}
	if slices.Min(m.Group[:]) == 0 {
		return nil, errors.New("the shader gives no size for its work group")
	}
	s := &Shader{Group: [2]int(m.Group[:])}
	return s, d.addModule(s, m)
}

// InspectRaster is Inspect for a vertex and a fragment shader that draw into one colour target.
func (d *Device) InspectRaster(vertexCode, fragmentCode string) (*Shader, error) {
	s := &Shader{}
	vertex, err := parseWhole(vertexCode)
	if err == nil {
		err = cmp.Or(checkVertexShader(vertex), d.addModule(s, vertex))
	}
	if err != nil {
		return nil, fmt.Errorf("its vertex shader: %w", err)
	}
	fragment, err := parseWhole(fragmentCode)
	if err == nil {
		err = cmp.Or(checkFragmentShader(fragment, vertex.Outputs), d.addModule(s, fragment))
	}
	if err != nil {
		return nil, fmt.Errorf("its fragment shader: %w", err)
	}
	return s, nil
}

func parseWhole(code string) (*spirvreflect.Module, error) {
	m, err := spirvreflect.Parse(code)
	if err == nil && !m.Whole {
		return nil, spirvreflect.ErrCutShort
	}
	return m, err
}

func (d *Device) addModule(s *Shader, m *spirvreflect.Module) error {
	s.PushBytes = max(s.PushBytes, m.Push.Bytes)
	for _, c := range m.Constants {
		if int(c.ID) < len(s.Defaults) {
			s.Defaults[c.ID] = c.Default
		}
	}
	for _, r := range m.Resources {
		if err := checkResource(r); err != nil {
			return fmt.Errorf("binding %d %w", r.Binding, err)
		}
		s.Resources = append(s.Resources, Resource{r, qualifiers[r.Format]})
	}
	return cmp.Or(d.checkFeatures(m), d.checkLimits(m, s))
}

func checkVertexShader(m *spirvreflect.Module) error {
	switch {
	case !m.HasVertexMain:
		return errors.New("the SPIR-V has no vertex shader named main")
	case len(m.Inputs) > 0:
		return fmt.Errorf("it has an input at location %d, and there are no vertex attributes; read a buffer by gl_VertexIndex", m.Inputs[0].Location)
	}
	for _, r := range m.Resources {
		if (r.Kind == StorageBuffer || r.Kind == StorageImage) && !r.ReadOnly {
			return fmt.Errorf("binding %d must be readonly there, since only a fragment shader may write", r.Binding)
		}
	}
	return nil
}

func checkFragmentShader(m *spirvreflect.Module, given []spirvreflect.Varying) error {
	switch {
	case !m.HasFragmentMain:
		return errors.New("the SPIR-V has no fragment shader named main")
	case len(m.Outputs) != 1 || m.Outputs[0].Location != 0 || m.Outputs[0].Name != "float" || m.Outputs[0].Rows != 4:
		return errors.New("it must have one output, a vec4 at location 0")
	}
	for _, in := range m.Inputs {
		i := slices.IndexFunc(given, func(out spirvreflect.Varying) bool { return out.Location == in.Location })
		if i < 0 {
			return fmt.Errorf("it has an input at location %d, where the vertex shader has no output", in.Location)
		}
		if out := given[i]; out.Bytes != in.Bytes || out.Members == nil && out.Name != in.Name {
			return fmt.Errorf("its input at location %d has another type than the vertex shader's output", in.Location)
		}
	}
	return nil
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
	limits, in := &d.properties.Limits, Interface{Group: m.Group}
	for _, r := range s.Resources {
		in.Bindings[r.Binding%MaxBindings] = r.Kind // A binding past the limit is refused elsewhere.
	}
	return cmp.Or(d.checkInterface(&in), checkDemands(
		demand{"bytes of shared memory", m.SharedBytes, limits.MaxComputeSharedMemorySize},
		demand{"bytes of push constants", s.PushBytes, maxPushBytes},
	))
}
