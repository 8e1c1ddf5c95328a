package gpu

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// portabilityExtension marks a driver that is layered over another API, as on macOS. Vulkan demands
// it wherever it is offered. Keel uses nothing that it may withhold.
const portabilityExtension = "VK_KHR_portability_subset"

// requirements are all that Keel enables on a device, by their names in Vulkan. Checking a device,
// creating one, and telling a host how to create its own all follow from this table.
var requirements = []struct {
	name     string
	optional bool
	what     string // What a message calls it. Empty means its name.
}{
	{name: "VK_KHR_push_descriptor"},
	{name: "bufferDeviceAddress", what: "buffer device addresses"},
	{name: "depthClamp"},
	{name: "drawIndirectCount"},
	{name: "drawIndirectFirstInstance"},
	{name: "dynamicRendering"},
	{name: "fragmentStoresAndAtomics"},
	{name: "geometryShader"}, // A fragment shader needs it to read gl_PrimitiveID.
	{name: "hostQueryReset"},
	{name: "imageCubeArray"},
	{name: "independentBlend"},
	{name: "maintenance4"},
	{name: "multiDrawIndirect"},
	{name: "samplerAnisotropy"},
	{name: "separateDepthStencilLayouts"},
	{name: "shaderClipDistance"},
	{name: "shaderDemoteToHelperInvocation"},
	{name: "shaderStorageImageExtendedFormats"},
	{name: "shaderStorageImageWriteWithoutFormat"},
	{name: "shaderTerminateInvocation"},
	{name: "synchronization2"},
	{name: "timelineSemaphore"},

	{name: "descriptorIndexing", what: "descriptor indexing"},
	{name: "descriptorBindingPartiallyBound", what: "partly bound descriptor arrays"},
	{name: "descriptorBindingSampledImageUpdateAfterBind", what: "updates to texture descriptors after binding"},
	{name: "descriptorBindingUpdateUnusedWhilePending", what: "updates to unused descriptors while a frame is in flight"},
	{name: "runtimeDescriptorArray", what: "descriptor arrays of run-time size"},
	{name: "shaderSampledImageArrayNonUniformIndexing", what: "non-uniform indexing of texture arrays"},

	{name: "VK_EXT_calibrated_timestamps", optional: true}, // Promises that the clocks of the two queues agree.
	{name: budgetExtension, optional: true},
	{name: portabilityExtension, optional: true},
	{name: "fullDrawIndexUint32", optional: true},
	{name: "shaderBufferInt64Atomics", optional: true},
	{name: "shaderInt64", optional: true},
	{name: "textureCompressionBC", optional: true},
}

// Extension is a device extension to enable.
type Extension struct {
	Name     string
	Optional bool
}

// Feature is a VkBool32 to set, Offset bytes into the struct whose sType is Structure.
type Feature struct {
	Name      string
	Optional  bool
	Structure uint32
	Offset    uintptr
}

// Requirements are those that one device meets.
type Requirements struct {
	Extensions []Extension
	Features   []Feature
	// Families has the best family for each Queue that the device has.
	Families []uint32
}

// drop removes the optional ones that are not named.
func (r *Requirements) drop(keep []string) {
	r.Extensions = slices.DeleteFunc(r.Extensions, func(e Extension) bool { return e.Optional && !slices.Contains(keep, e.Name) })
	r.Features = slices.DeleteFunc(r.Features, func(f Feature) bool { return f.Optional && !slices.Contains(keep, f.Name) })
}

func (r *Requirements) has(name string) bool {
	return slices.ContainsFunc(r.Features, func(f Feature) bool { return f.Name == name }) ||
		slices.ContainsFunc(r.Extensions, func(e Extension) bool { return e.Name == name })
}

// meet notes the requirements that are on offer, and returns the first that is needed and is not.
func (r *Requirements) meet(extensions []string, features *vk.PhysicalDeviceFeatures2) (lacks string) {
	for _, need := range requirements {
		met := slices.Contains(extensions, need.name)
		if met {
			r.Extensions = append(r.Extensions, Extension{need.name, need.optional && need.name != portabilityExtension})
		} else if flag, structure, offset := findFeature(features, need.name); flag != nil && *flag == vk.True {
			met, r.Features = true, append(r.Features, Feature{need.name, need.optional, uint32(structure), offset})
		}
		if !met && !need.optional {
			return cmp.Or(need.what, need.name)
		}
	}
	return ""
}

// featureChain returns the structs that hold all of Keel's features, with none set.
func featureChain(a *vk.Arena) *vk.PhysicalDeviceFeatures2 {
	return vk.New(a, vk.PhysicalDeviceFeatures2{
		PNext: vk.Next(a, vk.PhysicalDeviceVulkan12Features{PNext: vk.Next(a, vk.PhysicalDeviceVulkan13Features{})}),
	})
}

// findFeature returns where a featureChain holds a feature, or nil if there is none of that name.
func findFeature(chain *vk.PhysicalDeviceFeatures2, name string) (*vk.Bool, vk.StructureType, uintptr) {
	v12 := (*vk.PhysicalDeviceVulkan12Features)(chain.PNext)
	v13 := (*vk.PhysicalDeviceVulkan13Features)(v12.PNext)
	for _, s := range []struct {
		head  *vk.StructureType
		flags any
	}{{&chain.SType, &chain.Features}, {&v12.SType, v12}, {&v13.SType, v13}} {
		if field := reflect.ValueOf(s.flags).Elem().FieldByName(strings.ToUpper(name[:1]) + name[1:]); field.IsValid() {
			return field.Addr().Interface().(*vk.Bool), *s.head, field.UnsafeAddr() - reflect.ValueOf(s.head).Pointer()
		}
	}
	return nil, 0, 0
}
