package gpu

import (
	"cmp"
	"math"
	"math/bits"
	"unsafe"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// Commands is a command buffer being recorded. Its methods allocate nothing, and an error in
// one is reported by Submit. Each of a recorder's may be recorded by another goroutine.
type Commands struct {
	// Next, if set, is submitted along with it, and runs after it.
	Next *Commands

	pool     vk.CommandPool
	arena    vk.Arena
	recorder *Recorder
	vk       *vk.Table
	handle   vk.CommandBuffer
	queue    Queue
	err      error

	pipeline *Pipeline
	unbound  bool // Whether that is a deferred one, which the next draw or dispatch must bind.
	bindings [bindingNumbers]Binding
	stale    uint64 // The bindings that must be pushed before the next draw or dispatch.

	firstUses []*Pipeline // The deferred compute pipelines that no commands have had before.
}

// Binding is an image or a buffer for a shader, which says how it is to be used.
type Binding struct {
	Image *Image
	// Sampler reads Image. Zero means one that clamps, and filters if it can.
	Sampler Sampler
	Buffer  *Buffer
}

// Barrier makes work in one scope wait for earlier work in another. With an Image, it also
// changes that image's layout.
type Barrier struct {
	Before, After Scope
	Image         *Image
	From, To      Layout
}

func (b Barrier) forImage() vk.ImageMemoryBarrier2 {
	return vk.ImageMemoryBarrier2{
		SrcStageMask: b.Before.Stages, SrcAccessMask: b.Before.Access, DstStageMask: b.After.Stages, DstAccessMask: b.After.Access,
		OldLayout: b.From, NewLayout: b.To, Image: b.Image.handle, SubresourceRange: b.Image.whole(),
		SrcQueueFamilyIndex: vk.QueueFamilyIgnored, DstQueueFamilyIndex: vk.QueueFamilyIgnored,
	}
}

// Err returns the first failure in recording, which Submit would.
func (c *Commands) Err() error { return c.err }

// Fence makes all later commands wait for all earlier ones.
func (c *Commands) Fence() { c.Barriers(Barrier{Before: Everything, After: Everything}) }

func (c *Commands) scratch() *vk.Arena {
	c.arena.Reset()
	return &c.arena
}

// Barriers records barriers as one command.
func (c *Commands) Barriers(barriers ...Barrier) {
	if len(barriers) == 0 {
		return
	}
	a := c.scratch()
	images := vk.Make[vk.ImageMemoryBarrier2](a, len(barriers))[:0]
	var before, after Scope
	for _, b := range barriers {
		// A change of layout may also take over memory from other resources, whose writes only
		// a global barrier reaches.
		if b.From == b.To || b.From == Undefined {
			before, after = before.Or(b.Before), after.Or(b.After)
		}
		if b.From != b.To {
			images = append(images, b.forImage())
		}
	}
	info := vk.New(a, vk.DependencyInfo{ImageMemoryBarrierCount: uint32(len(images)), PImageMemoryBarriers: vk.New(a, images...)})
	if after.Stages != 0 {
		info.MemoryBarrierCount, info.PMemoryBarriers = 1, vk.New(a, vk.MemoryBarrier2{
			SrcStageMask: before.Stages, SrcAccessMask: before.Access, DstStageMask: after.Stages, DstAccessMask: after.Access,
		})
	}
	c.vk.CmdPipelineBarrier2(c.handle, info)
}

// Timestamp notes when all earlier work on the queue is over, and returns the index of that
// time in [Recorder.Times].
func (c *Commands) Timestamp() int {
	index := c.recorder.stamped.Add(1) - 1
	c.vk.CmdWriteTimestamp2(c.handle, Everything.Stages, c.recorder.queries, index)
	return int(index)
}

// BeginLabel names the commands up to EndLabel, for debuggers.
func (c *Commands) BeginLabel(name string) {
	if c.recorder.device.labels {
		a := c.scratch()
		c.vk.CmdBeginDebugUtilsLabelEXT(c.handle, vk.New(a, vk.DebugUtilsLabelEXT{PLabelName: a.String(name)}))
	}
}

// EndLabel ends what BeginLabel began.
func (c *Commands) EndLabel() {
	if c.recorder.device.labels {
		c.vk.CmdEndDebugUtilsLabelEXT(c.handle)
	}
}

// Use sets the pipeline of the draws or dispatches that follow.
func (c *Commands) Use(p *Pipeline) {
	if c.pipeline != p {
		if c.pipeline, c.stale, c.unbound = p, math.MaxUint64, p.deferred != nil; !c.unbound {
			c.vk.CmdBindPipeline(c.handle, p.point, p.handle)
		}
	}
}

// Bind sets consecutive bindings. They stay set when the pipeline changes.
func (c *Commands) Bind(first int, bindings ...Binding) {
	for i, b := range bindings {
		if c.bindings[first+i] != b {
			c.bindings[first+i], c.stale = b, c.stale|1<<(first+i)
		}
	}
}

// Disjoint goes between dispatches that write one resource, but other parts of it or only
// atomically. They need no barrier. Validation cannot tell, so while it listens there is one.
func (c *Commands) Disjoint() {
	if c.recorder.device.validated {
		c.Iterate()
	}
}

// Iterate goes between the dispatches of a loop, in which each reads what the last has stored.
func (c *Commands) Iterate() {
	all := (StorageRead | StorageWrite).Scope(false)
	c.Barriers(Barrier{Before: all, After: all})
}

// Push sets the push constants of the pipeline in use.
func (c *Commands) Push(data []byte) {
	p := c.pipeline
	c.vk.CmdPushConstants(c.handle, p.layout, p.stages, 0, uint32(len(data)), unsafe.Pointer(vk.Plain(c.scratch(), data...)))
}

// ready does what must come before a draw or a dispatch, and reports whether that may follow.
func (c *Commands) ready() bool {
	if p := c.pipeline; c.unbound {
		if isNew, err := c.recorder.device.compileDeferred(p); err != nil {
			c.err = cmp.Or(c.err, err)
			return false
		} else if isNew && p.point == vk.PipelineBindPointCompute {
			c.firstUses = append(c.firstUses, p)
		}
		c.unbound = false
		c.vk.CmdBindPipeline(c.handle, p.point, p.handle)
	}
	c.pushBindings()
	return true
}

func (c *Commands) pushBindings() {
	a, p, stale := c.scratch(), c.pipeline, c.stale&c.pipeline.bound
	newPipeline := c.stale == math.MaxUint64
	writes := vk.Make[vk.WriteDescriptorSet](a, bits.OnesCount64(stale))[:0]
	for c.stale = 0; stale != 0; stale &= stale - 1 {
		i := bits.TrailingZeros64(stale)
		b, kind := &c.bindings[i], p.Bindings[i]
		w := vk.WriteDescriptorSet{DstBinding: uint32(i), DescriptorCount: 1, DescriptorType: descriptorTypes[kind]}
		switch kind {
		case SampledImage:
			w.PImageInfo = vk.Plain(a, vk.DescriptorImageInfo{
				Sampler: cmp.Or(b.Sampler, b.Image.sampler).handle, ImageView: b.Image.view, ImageLayout: vk.ImageLayoutShaderReadOnlyOptimal,
			})
		case StorageImage:
			w.PImageInfo = vk.Plain(a, vk.DescriptorImageInfo{ImageView: cmp.Or(b.Image.stored, b.Image.view), ImageLayout: vk.ImageLayoutGeneral})
		case UniformBuffer, StorageBuffer:
			w.PBufferInfo = vk.Plain(a, vk.DescriptorBufferInfo{Buffer: b.Buffer.handle, Range: vk.WholeSize})
		}
		writes = append(writes, w)
	}
	if len(writes) > 0 {
		c.vk.CmdPushDescriptorSetKHR(c.handle, p.point, p.layout, 0, uint32(len(writes)), vk.New(a, writes...))
	}
	if newPipeline && p.Bindless { // It comes second, since another layout of set 0 disturbs it.
		c.vk.CmdBindDescriptorSets(c.handle, p.point, p.layout, bindlessSet, 1, vk.Plain(a, c.recorder.device.bindless.set), 0, nil)
	}
}

// Dispatch runs enough work groups to give each of width × height items a thread.
func (c *Commands) Dispatch(width, height int) { c.Dispatch3D(width, height, 1) }

// Dispatch3D is Dispatch for width × height × depth items.
func (c *Commands) Dispatch3D(width, height, depth int) {
	d, group := c.recorder.device, c.pipeline.Group
	x, y, z := (width+group[0]-1)/group[0], (height+group[1]-1)/group[1], (depth+group[2]-1)/group[2]
	if most := d.properties.Limits.MaxComputeWorkGroupCount; x > int(most[0]) || y > int(most[1]) || z > int(most[2]) {
		c.err = cmp.Or(c.err, Unsupported("a pass needs %dx%dx%d work groups, and %s allows %dx%dx%d", x, y, z, d.Name, most[0], most[1], most[2]))
	} else if c.ready() {
		c.vk.CmdDispatch(c.handle, uint32(x), uint32(y), uint32(z))
	}
}

// DispatchIndirect runs the number of work groups that b holds at offset.
func (c *Commands) DispatchIndirect(b *Buffer, offset int) {
	if c.ready() {
		c.vk.CmdDispatchIndirect(c.handle, b.handle, uint64(offset))
	}
}
