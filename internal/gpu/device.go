package gpu

import (
	"cmp"
	"errors"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// Options configure Open.
type Options struct {
	// Name picks a device by a part of its name. Empty means the best one.
	Name string
	// Validate turns on the validation layer, with its checks of synchronisation.
	Validate bool
	// ValidateOnlyUsed lets a CPU leave pipelines for their first use, as it does without validation.
	ValidateOnlyUsed bool
	// CacheDir is where compiled pipelines are kept between runs. Empty means nowhere.
	CacheDir string
	// Window, if not nil, is what a [Swapchain] will present to.
	Window *Window
	// Host, if not nil, is the device to use. Name, Validate and Window then do not count.
	Host *Host
	// CompileOnly opens a device that runs nothing, as a driver with no GPU allows. It makes
	// pipelines, and has their [Device.Statistics].
	CompileOnly bool
	// OtherRayPath is for tests. It has a CPU use ray queries, and a GPU do without.
	OtherRayPath bool
	// MemoryLimit is what [Device.LimitMemory] takes.
	MemoryLimit uint64
	// Logger may be nil.
	Logger *slog.Logger
	// Compiled, if not nil, is told of each pipeline, from the goroutine that compiled it.
	Compiled func(name string, start time.Time)
}

// Device is a handle on an open GPU.
type Device struct {
	*core
	arena    vk.Arena
	uploads  uploads
	retired  []retiredObject
	givesWay bool // Whether its work gives way to frames.

	transfers    uploads
	transferring bool // Whether some were submitted since the last Send.

	stalls   int
	requests atomic.Int64
}

// core is what all the handles on a device share.
type core struct {
	instance
	adapter
	device           vk.Device
	queues           [allQueues]queue
	cache            pipelineCache
	bindless         bindless
	wideAtomics      bool
	rayQueries       bool
	compileOnly      bool
	validateOnlyUsed bool
	Log              *slog.Logger
	compiled         func(name string, start time.Time)

	frames       frameClock
	handles      atomic.Int32
	allocations  atomic.Int64
	compilations atomic.Int64
	background   sync.WaitGroup // Compiling, and giving memory back.
	compilers    chan struct{}  // Holds a token for each pipeline that is being compiled.

	// tables guards what follows. It is never held over a slow call into the driver.
	tables    sync.Mutex
	blocks    []*block
	spare     []spareBlock // Oldest first.
	freeing   []*block     // Those that the driver is yet to be given back.
	wakeFreer chan struct{}
	// committed is the size of the blocks in the main heap, which may not pass a memoryLimit other than zero.
	committed, memoryLimit uint64
	clock                  clock
	samplers               map[SamplerDesc]Sampler
	pipelines              map[PipelineDesc]*Pipeline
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
		compilers: make(chan struct{}, max(runtime.GOMAXPROCS(0)*3/4, 2)), Log: cmp.Or(o.Logger, slog.New(slog.DiscardHandler)),
		compiled: o.Compiled, compileOnly: o.CompileOnly, validateOnlyUsed: o.ValidateOnlyUsed, memoryLimit: o.MemoryLimit,
	}}).Fork()
	if err := d.start(o); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Device) start(o Options) (err error) {
	if o.Host != nil {
		err = d.join(o.Host, o.OtherRayPath)
	} else {
		err = d.create(o)
	}
	if err != nil {
		return err
	}
	d.wideAtomics = d.enabled.has("shaderInt64") && d.enabled.has("shaderBufferInt64Atomics")
	for i := 0; i < len(d.families) && !d.compileOnly; i++ {
		a, q := d.scratch(), &d.queues[i]
		if q.Locker == nil {
			q.Locker = new(sync.Mutex)
		}
		info := vk.New(a, vk.SemaphoreCreateInfo{
			PNext: vk.Next(a, vk.SemaphoreTypeCreateInfo{SemaphoreType: vk.SemaphoreTypeTimeline}),
		})
		if q.timeline, err = create(d.vk.CreateSemaphore, d.device, info, "timeline"); err != nil {
			return err
		}
	}
	if err := d.createBindlessSet(); err != nil {
		return err
	}
	d.Log.Info("device opened", "name", d.Name, "driver", d.Driver, "host", d.borrowed, "queues", len(d.families), "wide_atomics", d.wideAtomics, "ray_queries", d.rayQueries)
	return d.openCache(o.CacheDir)
}

// create makes an instance and a device of Keel's own.
func (d *Device) create(o Options) error {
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
	d.rayQueries = d.takesRayQueries(o.OtherRayPath)
	if d.device, err = create(d.vk.CreateDevice, d.physical, d.createInfo(), d.Name); err != nil {
		return err
	}
	d.vk.LoadDevice(d.handle, d.device)
	for q, family := range d.families {
		handle := vk.Plain(d.scratch(), vk.Queue(0))
		d.vk.GetDeviceQueue(d.device, family, 0, handle)
		d.queues[q].handle = *handle
	}
	return nil
}

func (d *Device) createInfo() *vk.DeviceCreateInfo {
	a := d.scratch()
	var queues []vk.DeviceQueueCreateInfo
	for _, family := range d.families {
		queues = append(queues, vk.DeviceQueueCreateInfo{QueueFamilyIndex: family, QueueCount: 1, PQueuePriorities: vk.Plain[float32](a, 1)})
	}
	var extensions []string
	for _, e := range d.enabled.Extensions {
		extensions = append(extensions, e.Name)
	}
	if d.window != nil {
		extensions = append(extensions, swapchainExtension)
		if slices.Contains(d.extensions, metadataExtension) {
			extensions = append(extensions, metadataExtension)
		}
	}
	features := featureChain(a)
	for _, f := range d.enabled.Features {
		flag, _, _ := findFeature(features, f.Name)
		*flag = vk.True
	}
	if d.rayQueries {
		extensions = append(extensions, rayExtensions...)
		chainRayFeatures(a, features)
	}
	if d.compileOnly {
		extensions = append(extensions, "VK_KHR_pipeline_executable_properties")
		features.PNext = vk.Next(a, vk.PhysicalDevicePipelineExecutablePropertiesFeaturesKHR{PNext: features.PNext, PipelineExecutableInfo: vk.True})
	}
	return vk.New(a, vk.DeviceCreateInfo{
		PNext: unsafe.Pointer(features), QueueCreateInfoCount: uint32(len(queues)), PQueueCreateInfos: vk.New(a, queues...),
		EnabledExtensionCount: uint32(len(extensions)), PpEnabledExtensionNames: a.Strings(extensions),
	})
}

// Close waits for the device and gives up the handle. The last destroys the device, unless it is
// the host's, and must outlive everything made from it.
// It returns what validation has said, leaks included.
func (d *Device) Close() error {
	var err error
	if d.cache.handle != 0 && !d.compileOnly { // The last thing that Open makes.
		err = d.WaitIdle()
	}
	for _, r := range slices.Concat(d.uploads.recorders[:], d.transfers.recorders[:]) {
		r.Close()
	}
	d.arena.Free()
	if d.handles.Add(-1) == 0 {
		d.destroy()
	}
	return cmp.Or(err, d.ValidationErrors())
}

func (d *Device) destroy() {
	if d.background.Wait(); d.wakeFreer != nil {
		close(d.wakeFreer)
	}
	for _, s := range d.spare {
		d.vk.FreeMemory(d.device, s.handle)
	}
	if d.device != 0 {
		d.closeCache()
		for _, p := range d.pipelines {
			d.destroyPipeline(p)
		}
		for _, s := range d.samplers {
			d.vk.DestroySampler(d.device, s.handle)
		}
		d.vk.DestroyDescriptorPool(d.device, d.bindless.pool)
		d.vk.DestroyDescriptorSetLayout(d.device, d.bindless.layout)
		for q := range d.queues {
			d.vk.DestroySemaphore(d.device, d.queues[q].timeline)
		}
		if !d.borrowed {
			d.vk.DestroyDevice(d.device)
		}
	}
	d.close()
}

// HasWideAtomics reports whether shaders can use 64-bit atomics on buffers.
func (d *Device) HasWideAtomics() bool { return d.wideAtomics }

// Allocations counts the blocks of memory, buffers, images, samplers, pipelines and command
// buffers that have ever been made.
func (d *Device) Allocations() int { return int(d.allocations.Load()) }

// Compilations counts the pipelines that have ever been started.
func (d *Device) Compilations() int { return int(d.compilations.Load()) }

// Requests counts the times that this handle has asked for a pipeline, new or not.
func (d *Device) Requests() int { return int(d.requests.Load()) }

// Stalls counts this handle's calls of WaitIdle and Flush, each of which drains a queue.
func (d *Device) Stalls() int { return d.stalls }

// name gives an object the name that debuggers and validation show.
func (d *Device) name(kind vk.ObjectType, handle uint64, name string) {
	if d.labels {
		a := d.scratch()
		info := vk.New(a, vk.DebugUtilsObjectNameInfoEXT{ObjectType: kind, ObjectHandle: handle, PObjectName: a.String(name)})
		_ = d.vk.SetDebugUtilsObjectNameEXT(d.device, info) // The object works without a name.
	}
}

// sharing returns how a resource is shared: concurrently, if several queue families use it.
func (d *Device) sharing(a *vk.Arena, shared, transferred bool) (mode vk.SharingMode, count uint32, families *uint32) {
	if !shared || !d.AsyncCompute || d.families[Graphics] == d.families[Compute] {
		return vk.SharingModeExclusive, 0, nil
	}
	if count = MaxQueues; transferred && d.hasTransferQueue() {
		count++
	}
	return vk.SharingModeConcurrent, count, vk.Plain(a, d.families...)
}

// Shares reports whether two handles are on one device.
func (d *Device) Shares(other *Device) bool { return d.core == other.core }
