package gpu

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// Info describes a device.
type Info struct {
	Name, Driver string
	// Kind is "discrete", "integrated", "virtual", "cpu" or "other".
	Kind         string
	Vulkan       string
	MemoryBytes  uint64
	AsyncCompute bool
	// Lacks names the first thing that Keel needs and the device does not have, if any.
	Lacks string
	// Advice says what to do about Lacks. It is empty if a newer driver is not the way out.
	Advice string
	// NoHDR says why the device cannot show HDR in the window. It is empty if it can.
	NoHDR string
}

// adapter is a physical device, and what it offers.
type adapter struct {
	Info
	physical   vk.PhysicalDevice
	properties vk.PhysicalDeviceProperties
	memory     vk.PhysicalDeviceMemoryProperties
	indexing   vk.PhysicalDeviceDescriptorIndexingProperties
	extensions []string
	families   []uint32 // The family of each Queue.
	enabled    Requirements
	validated  bool   // Whether a validation layer is listening.
	clockBits  uint32 // The fewest valid bits of a timestamp on those families.

	maxBlockBytes, maxBufferBytes uint64
}

// Devices lists the machine's devices, in the order that Open prefers them. The window may be nil.
func Devices(window *Window) ([]Info, error) {
	var in instance
	defer in.close()
	if err := in.open(false, window); err != nil {
		return nil, err
	}
	adapters, err := in.adapters()
	infos := make([]Info, len(adapters))
	for i, a := range adapters {
		infos[i] = a.Info
	}
	return infos, err
}

func (in *instance) adapters() ([]adapter, error) {
	var all []adapter
	for _, physical := range enumerate(func(n *uint32, p *vk.PhysicalDevice) vk.Result {
		return in.vk.EnumeratePhysicalDevices(in.handle, n, p)
	}) {
		a := in.describe(physical)
		in.checkSurface(&a)
		all = append(all, a)
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%w: no driver offers one; %s", ErrNoDevice, driverAdvice)
	}
	sortBestFirst(all)
	return all, nil
}

// sortBestFirst puts real GPUs before a CPU, and last those that Keel cannot run on.
func sortBestFirst(all []adapter) {
	rank := func(a adapter) int {
		if a.Lacks != "" {
			return len(kindsByPreference)
		}
		return slices.Index(kindsByPreference, a.Kind)
	}
	slices.SortStableFunc(all, func(a, b adapter) int { return cmp.Compare(rank(a), rank(b)) })
}

// choose returns the best device whose name or driver contains name, in any letter case.
func choose(all []adapter, name string) (adapter, error) {
	var names []string
	for _, a := range all {
		names = append(names, a.Name)
		known := a.Name + " " + a.Driver
		if a.isLavapipe() {
			known += " lavapipe" // The name by which everyone but the driver knows it.
		}
		if !strings.Contains(strings.ToLower(known), strings.ToLower(name)) {
			continue
		}
		if a.Lacks != "" {
			return a, fmt.Errorf("%w: %w", ErrNoDevice, a.unusable())
		}
		return a, nil
	}
	return adapter{}, fmt.Errorf("%w: none is named %q; this machine has %s", ErrNoDevice, name, strings.Join(names, "; "))
}

var (
	kindNames = map[vk.PhysicalDeviceType]string{
		vk.PhysicalDeviceTypeDiscreteGpu: "discrete", vk.PhysicalDeviceTypeIntegratedGpu: "integrated",
		vk.PhysicalDeviceTypeVirtualGpu: "virtual", vk.PhysicalDeviceTypeCpu: "cpu",
	}
	kindsByPreference = []string{"discrete", "integrated", "virtual", "other", "cpu"}
)

func (in *instance) describe(physical vk.PhysicalDevice) adapter {
	scratch := in.scratch()
	properties := vk.New(scratch, vk.PhysicalDeviceProperties2{})
	in.vk.GetPhysicalDeviceProperties2(physical, properties)
	a := adapter{physical: physical, properties: properties.Properties}
	version := a.properties.ApiVersion
	a.Name = vk.GoString(a.properties.DeviceName[:])
	a.Kind = cmp.Or(kindNames[a.properties.DeviceType], "other")
	a.Vulkan = fmt.Sprintf("%d.%d.%d", version>>22&0x7f, version>>12&0x3ff, version&0xfff)

	memory := vk.Plain(scratch, a.memory)
	in.vk.GetPhysicalDeviceMemoryProperties(physical, memory)
	a.memory = *memory
	for _, heap := range memory.MemoryHeaps[:memory.MemoryHeapCount] {
		if heap.Flags&vk.MemoryHeapDeviceLocalBit != 0 {
			a.MemoryBytes = max(a.MemoryBytes, heap.Size)
		}
	}
	if version < vk.Version13 {
		a.Lacks = "Vulkan 1.3"
	} else {
		indexing := vk.New(scratch, vk.PhysicalDeviceDescriptorIndexingProperties{})
		buffers := vk.New(scratch, vk.PhysicalDeviceMaintenance4Properties{PNext: unsafe.Pointer(indexing)})
		blocks := vk.New(scratch, vk.PhysicalDeviceMaintenance3Properties{PNext: unsafe.Pointer(buffers)})
		driver := vk.New(scratch, vk.PhysicalDeviceDriverProperties{PNext: unsafe.Pointer(blocks)})
		properties.PNext = unsafe.Pointer(driver)
		in.vk.GetPhysicalDeviceProperties2(physical, properties)
		a.maxBlockBytes, a.maxBufferBytes = blocks.MaxMemoryAllocationSize, buffers.MaxBufferSize
		a.indexing = *indexing
		a.Driver = vk.GoString(driver.DriverName[:]) + " " + vk.GoString(driver.DriverInfo[:])
		a.validated = in.messenger != 0 || in.borrowed && in.hasValidation(physical)
		in.findQueues(&a)
		a.Lacks = in.findLack(&a)
	}
	if a.Lacks != "" {
		a.Advice = a.upgradeAdvice()
	}
	return a
}

func (a *adapter) isLavapipe() bool { return strings.HasPrefix(a.Name, "llvmpipe") }

func (a *adapter) upgradeAdvice() string {
	if a.isLavapipe() {
		return "use the lavapipe of Mesa 23.2 or newer, which `./keel.sh demo` fetches on Debian 12"
	}
	return "update its driver"
}

// unusable is the error for a device that lacks something.
func (a *adapter) unusable() error {
	if a.Advice == "" {
		return Unsupported("%s lacks %s", a.Name, a.Lacks)
	}
	return Unsupported("%s lacks %s; %s", a.Name, a.Lacks, a.Advice)
}

func (in *instance) queueFamilies(physical vk.PhysicalDevice) []vk.QueueFamilyProperties {
	return enumerate(func(n *uint32, p *vk.QueueFamilyProperties) vk.Result {
		in.vk.GetPhysicalDeviceQueueFamilyProperties(physical, n, p)
		return vk.Success
	})
}

// findQueues picks a family for graphics and, if there are such, one for compute alone and one for copies.
func (in *instance) findQueues(a *adapter) {
	families := in.queueFamilies(a.physical)
	const both = vk.QueueGraphicsBit | vk.QueueComputeBit
	a.clockBits = 64
	for _, wanted := range []vk.QueueFlags{both, vk.QueueComputeBit} {
		i := slices.IndexFunc(families, func(f vk.QueueFamilyProperties) bool {
			return f.QueueFlags&both == wanted && f.TimestampValidBits > 0
		})
		if i < 0 {
			break
		}
		a.families = append(a.families, uint32(i))
		a.clockBits = min(a.clockBits, families[i].TimestampValidBits)
	}
	a.AsyncCompute = len(a.families) > 1
	a.findTransferQueue(families)
}

// findLack checks what Vulkan 1.3 leaves optional.
func (in *instance) findLack(a *adapter) string {
	features := featureChain(in.scratch())
	in.vk.GetPhysicalDeviceFeatures2(a.physical, features)
	a.extensions = extensionNames(func(n *uint32, p *vk.ExtensionProperties) vk.Result {
		return in.vk.EnumerateDeviceExtensionProperties(a.physical, nil, n, p)
	})
	if lacks := a.enabled.meet(a.extensions, features); lacks != "" {
		return lacks
	}
	limits := &a.properties.Limits
	for _, need := range []struct {
		what string
		has  bool
	}{
		{"a graphics queue with timestamps", len(a.families) > 0},
		{"four million draws in one call", limits.MaxDrawIndirectCount >= MostDraws},
		{"7 colour attachments", min(limits.MaxColorAttachments, limits.MaxFragmentOutputAttachments) >= MaxColorTargets},
		{"16 storage buffers in a shader", limits.MaxPerStageDescriptorStorageBuffers >= 16},
		{"65,536 textures in a shader", a.indexing.MaxPerStageDescriptorUpdateAfterBindSampledImages >= MaxTextures+MaxBindings},
		{"a thousand samplers in a shader", a.indexing.MaxPerStageDescriptorUpdateAfterBindSamplers >= maxTableSamplers+MaxBindings},
		{"compute groups of 256", limits.MaxComputeWorkGroupInvocations >= 256},
	} {
		if !need.has {
			return need.what
		}
	}
	return ""
}

func (in *instance) hasValidation(physical vk.PhysicalDevice) bool {
	a := in.scratch()
	const most = 16
	count, tools := vk.Plain[uint32](a, most), vk.New(a, make([]vk.PhysicalDeviceToolProperties, most)...)
	if !in.vk.HasInstance13() || in.vk.GetPhysicalDeviceToolProperties(physical, count, tools) < 0 {
		return false
	}
	return slices.ContainsFunc(unsafe.Slice(tools, *count), func(t vk.PhysicalDeviceToolProperties) bool { return t.Purposes&vk.ToolPurposeValidationBit != 0 })
}
