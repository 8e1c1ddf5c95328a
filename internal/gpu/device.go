package gpu

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/keel/keel/internal/vk"
)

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

// Device is a handle on an open GPU.
type Device struct {
	*core
	arena   vk.Arena
	uploads uploads
	retired []retiree
}

// core is what all the handles on a device share.
type core struct {
	instance
	adapter
	device vk.Device
	queues [MaxQueues]queue
	cache  pipelineCache

	handles     atomic.Int32
	allocations atomic.Int64
	background  sync.WaitGroup // Compiling, and giving memory back.
	compilers   chan struct{}  // Holds a token for each pipeline that is being compiled.

	// tables guards what follows. It is never held over a slow call into the driver.
	tables    sync.Mutex
	blocks    []*block
	samplers  map[SamplerDesc]Sampler
	pipelines map[PipelineDesc]*Pipeline
}

// Fork returns another handle on the device, for another goroutine. Each handle must be closed.
func (d *Device) Fork() *Device {
	d.handles.Add(1)
	return &Device{core: d.core}
}

// scratch returns the handle's arena, emptied: what an earlier caller built in it is gone.
func (d *Device) scratch() *vk.Arena {
	d.arena.Reset()
	return &d.arena
}

// Open opens a device.
func Open(o Options) (*Device, error) {
	d := (&Device{core: &core{
		samplers: map[SamplerDesc]Sampler{}, pipelines: map[PipelineDesc]*Pipeline{},
		compilers: make(chan struct{}, max(runtime.GOMAXPROCS(0)*3/4, 2)),
	}}).Fork()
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
		d.queues[q].handle, d.queues[q].Locker = *handle, new(sync.Mutex)
		info := vk.New(a, vk.SemaphoreCreateInfo{
			PNext: vk.Next(a, vk.SemaphoreTypeCreateInfo{SemaphoreType: vk.SemaphoreTypeTimeline}),
		})
		if d.queues[q].timeline, err = create(d.vk.CreateSemaphore, d.device, info, "timeline"); err != nil {
			return err
		}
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
			MultiDrawIndirect: vk.True, DrawIndirectFirstInstance: vk.True, ShaderInt64: vk.BoolOf(d.wideAtomics),
		}),
		PNext: vk.Next(a, vk.PhysicalDeviceVulkan12Features{
			TimelineSemaphore: vk.True, HostQueryReset: vk.True, SeparateDepthStencilLayouts: vk.True,
			DrawIndirectCount: vk.True, ShaderBufferInt64Atomics: vk.BoolOf(d.wideAtomics),
			PNext: vk.Next(a, vk.PhysicalDeviceVulkan13Features{
				DynamicRendering: vk.True, Synchronization2: vk.True, Maintenance4: vk.True,
				ShaderDemoteToHelperInvocation: vk.True, ShaderTerminateInvocation: vk.True,
			}),
		}),
	})
}

// Close waits for the device and gives up the handle. The last destroys the device, which must
// outlive everything made from it. It returns what validation has said, leaks included.
func (d *Device) Close() error {
	var err error
	if d.cache.handle != 0 { // The last thing that Open makes.
		err = d.WaitIdle()
	}
	d.uploads.close()
	d.arena.Free()
	if d.handles.Add(-1) == 0 {
		d.destroy()
	}
	return cmp.Or(err, d.Complaints())
}

func (d *Device) destroy() {
	d.background.Wait()
	if d.device != 0 {
		d.closeCache()
		for _, p := range d.pipelines {
			d.destroyPipeline(p)
		}
		for _, s := range d.samplers {
			d.vk.DestroySampler(d.device, s.handle)
		}
		for q := range d.queues {
			d.vk.DestroySemaphore(d.device, d.queues[q].timeline)
		}
		d.vk.DestroyDevice(d.device)
	}
	d.close()
}

// HasWideAtomics reports whether shaders can use 64-bit atomics on buffers.
func (d *Device) HasWideAtomics() bool { return d.wideAtomics }

// MaxImageSize is the longest side that a target or a texture may have.
func (d *Device) MaxImageSize() int {
	l := &d.properties.Limits
	return int(min(l.MaxImageDimension2D, l.MaxFramebufferWidth, l.MaxFramebufferHeight))
}

// MaxBufferBytes is the most of a buffer that a shader can see.
func (d *Device) MaxBufferBytes() int { return int(d.properties.Limits.MaxStorageBufferRange) }

// Allocations counts the blocks of memory, buffers, images, samplers, pipelines and command
// buffers that have ever been made.
func (d *Device) Allocations() int { return int(d.allocations.Load()) }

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
