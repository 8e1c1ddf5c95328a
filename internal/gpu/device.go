package gpu

import (
	"cmp"
	"errors"
	"slices"

	"github.com/keel/keel/internal/vk"
)

// Queue names one of a device's queues.
type Queue uint8

// The queues. Not every device has Compute.
const (
	Graphics Queue = iota
	Compute
	MaxQueues = 2
)

func (q Queue) String() string { return [...]string{"graphics", "compute"}[q] }

// Other returns the queue that q is not.
func (q Queue) Other() Queue { return 1 - q }

// Options configure Open.
type Options struct {
	// Name picks a device by a part of its name. Empty means the best one.
	Name string
	// Validate turns on the validation layer, with its checks of synchronisation.
	Validate bool
	// CacheDir is where compiled pipelines are kept between runs. Empty means nowhere.
	CacheDir string
	// Window, if not nil, is what a [Swapchain] will present to.
	Window *Window
}

// Device is an open GPU.
type Device struct {
	instance
	adapter
	device vk.Device
	queues [MaxQueues]queue

	blocks    []*block
	samplers  map[SamplerDesc]Sampler
	pipelines map[PipelineDesc]*Pipeline
	cache     pipelineCache
	uploads   *Recorder
	uploading *Commands

	allocations int
}

type queue struct {
	handle    vk.Queue
	timeline  vk.Semaphore
	submitted uint64 // The value that the latest submission signals.
}

// Open opens a device.
func Open(o Options) (*Device, error) {
	d := &Device{samplers: map[SamplerDesc]Sampler{}, pipelines: map[PipelineDesc]*Pipeline{}}
	if err := d.start(o); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Device) start(o Options) error {
	if err := d.open(o.Validate, o.Window); err != nil {
		return err
	}
	all, err := d.adapters()
	if err != nil {
		return err
	}
	if d.adapter, err = choose(all, o.Name); err != nil {
		return err
	}
	if d.device, err = create(d.vk.CreateDevice, d.physical, d.createInfo(), d.Name); err != nil {
		return err
	}
	d.vk.LoadDevice(d.handle, d.device)
	for q, family := range d.families {
		a := d.scratch()
		handle := vk.Plain(a, vk.Queue(0))
		d.vk.GetDeviceQueue(d.device, family, 0, handle)
		d.queues[q].handle = *handle
		info := vk.New(a, vk.SemaphoreCreateInfo{
			PNext: vk.Next(a, vk.SemaphoreTypeCreateInfo{SemaphoreType: vk.SemaphoreTypeTimeline}),
		})
		if d.queues[q].timeline, err = create(d.vk.CreateSemaphore, d.device, info, "timeline"); err != nil {
			return err
		}
	}
	if d.uploads, err = d.NewRecorder(0); err != nil {
		return err
	}
	return d.openCache(o.CacheDir)
}

func (d *Device) createInfo() *vk.DeviceCreateInfo {
	a := d.scratch()
	var queues []vk.DeviceQueueCreateInfo
	for _, family := range d.families {
		queues = append(queues, vk.DeviceQueueCreateInfo{QueueFamilyIndex: family, QueueCount: 1, PQueuePriorities: vk.Plain[float32](a, 1)})
	}
	extensions := []string{"VK_KHR_push_descriptor"}
	// Calibrated timestamps promise that the clocks of the two queues agree.
	for _, optional := range []string{"VK_EXT_calibrated_timestamps", "VK_KHR_portability_subset"} {
		if slices.Contains(d.extensions, optional) {
			extensions = append(extensions, optional)
		}
	}
	if d.window != nil {
		extensions = append(extensions, swapchainExtension)
		if slices.Contains(d.extensions, metadataExtension) {
			extensions = append(extensions, metadataExtension)
		}
	}
	return vk.New(a, vk.DeviceCreateInfo{
		QueueCreateInfoCount: uint32(len(queues)), PQueueCreateInfos: vk.New(a, queues...),
		EnabledExtensionCount: uint32(len(extensions)), PpEnabledExtensionNames: a.Strings(extensions),
		PEnabledFeatures: vk.Plain(a, vk.PhysicalDeviceFeatures{
			DepthClamp: vk.True, ImageCubeArray: vk.True, IndependentBlend: vk.True, SamplerAnisotropy: vk.True,
			ShaderStorageImageExtendedFormats: vk.True, ShaderStorageImageWriteWithoutFormat: vk.True,
			FullDrawIndexUint32: d.features.FullDrawIndexUint32, LargePoints: d.features.LargePoints,
		}),
		PNext: vk.Next(a, vk.PhysicalDeviceVulkan12Features{
			TimelineSemaphore: vk.True, HostQueryReset: vk.True, SeparateDepthStencilLayouts: vk.True,
			PNext: vk.Next(a, vk.PhysicalDeviceVulkan13Features{
				DynamicRendering: vk.True, Synchronization2: vk.True, Maintenance4: vk.True,
				ShaderDemoteToHelperInvocation: vk.True, ShaderTerminateInvocation: vk.True,
			}),
		}),
	})
}

// Close destroys the device, which must outlive everything made from it. It returns what
// validation has said, leaks included.
func (d *Device) Close() error {
	var err error
	if d.device != 0 {
		err = d.WaitIdle()
		d.uploads.Close()
		d.closeCache()
		for _, p := range d.pipelines {
			d.destroyPipeline(p)
		}
		for _, s := range d.samplers {
			d.vk.DestroySampler(d.device, s.handle)
		}
		for _, q := range d.queues {
			d.vk.DestroySemaphore(d.device, q.timeline)
		}
		d.vk.DestroyDevice(d.device)
	}
	d.close()
	return cmp.Or(err, d.Complaints())
}

// WaitIdle returns once the device has finished all that was set up or submitted.
func (d *Device) WaitIdle() error {
	return cmp.Or(d.Flush(), check(d.vk.DeviceWaitIdle(d.device), "waiting for the device"))
}

// MaxImageSize is the longest side that a target or a texture may have.
func (d *Device) MaxImageSize() int {
	l := &d.properties.Limits
	return int(min(l.MaxImageDimension2D, l.MaxFramebufferWidth, l.MaxFramebufferHeight))
}

// MaxBufferBytes is the most of a buffer that a shader can see.
func (d *Device) MaxBufferBytes() int { return int(d.properties.Limits.MaxStorageBufferRange) }

// Allocations counts the blocks of memory, buffers, images, samplers, pipelines and command
// buffers that have ever been made.
func (d *Device) Allocations() int { return d.allocations }

// name gives an object the name that debuggers and validation show.
func (d *Device) name(kind vk.ObjectType, handle uint64, name string) {
	if d.labels {
		a := d.scratch()
		info := vk.New(a, vk.DebugUtilsObjectNameInfoEXT{ObjectType: kind, ObjectHandle: handle, PObjectName: a.String(name)})
		_ = d.vk.SetDebugUtilsObjectNameEXT(d.device, info) // The object works without a name.
	}
}

// sharing returns how a resource is shared: concurrently, if both queues use it.
func (d *Device) sharing(a *vk.Arena, shared bool) (mode vk.SharingMode, count uint32, families *uint32) {
	if shared && d.AsyncCompute {
		return vk.SharingModeConcurrent, MaxQueues, vk.Plain(a, d.families...)
	}
	return vk.SharingModeExclusive, 0, nil
}
