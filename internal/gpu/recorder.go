package gpu

import (
	"cmp"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// Recorder holds all that one frame in flight needs: command buffers, staging memory and
// timestamps. Its cycle is Reset, any number of Begin and Submit, and Wait.
type Recorder struct {
	device    *Device
	pools     [allQueues]commandPool
	done      moment    // When its work is over.
	submitted time.Time // When the first of that was sent.

	stageLock sync.Mutex
	staging   []*Buffer // The last is in use. The others were outgrown since Reset.
	staged    int

	queries   vk.QueryPool
	stamped   atomic.Uint32
	firstTick uint64
	times     []float64
}

// commandPool is the command buffers of one queue. Each has a Vulkan pool of its own.
type commandPool struct {
	buffers []*Commands
	used    int
}

// NewRecorder returns a recorder with room for the given number of timestamps.
func (d *Device) NewRecorder(timestamps int) (*Recorder, error) {
	r := &Recorder{device: d, times: make([]float64, timestamps)}
	if timestamps > 0 {
		var err error
		info := vk.New(d.scratch(), vk.QueryPoolCreateInfo{QueryType: vk.QueryTypeTimestamp, QueryCount: uint32(timestamps)})
		if r.queries, err = create(d.vk.CreateQueryPool, d.device, info, "timestamps"); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// Close destroys the recorder, whose work must be over. It does nothing to nil.
func (r *Recorder) Close() {
	if r == nil {
		return
	}
	d := r.device
	for _, pool := range r.pools {
		for _, c := range pool.buffers {
			d.vk.DestroyCommandPool(d.device, c.pool)
			c.arena.Free()
		}
	}
	d.vk.DestroyQueryPool(d.device, r.queries)
	r.dropStaging(0)
}

// MoveTo hands the recorder to another handle on its device.
func (r *Recorder) MoveTo(d *Device) { r.device = d }

// Reset readies the recorder for new work. Its old work must be over.
func (r *Recorder) Reset() error {
	d := r.device
	for q := range r.pools {
		for pool := &r.pools[q]; pool.used > 0; pool.used-- {
			if err := check(d.vk.ResetCommandPool(d.device, pool.buffers[pool.used-1].pool, 0), "resetting commands"); err != nil {
				return err
			}
		}
	}
	if r.queries != 0 {
		d.vk.ResetQueryPool(d.device, r.queries, 0, uint32(len(r.times)))
	}
	r.stamped.Store(0)
	r.staged, r.submitted = 0, time.Time{}
	r.dropStaging(1)
	return nil
}

// restart waits for the recorder's old work, and begins anew on a queue.
func (r *Recorder) restart(q Queue) (*Commands, error) {
	if err := r.Wait(); err != nil {
		return nil, err
	}
	if err := r.Reset(); err != nil {
		return nil, err
	}
	return r.Begin(q)
}

// ReserveCommands makes the command buffers that so many calls of Begin would. It has each bind
// some pipelines, since a driver takes its memory only as it is filled. The recorder must be idle.
func (r *Recorder) ReserveCommands(q Queue, count int, pipelines []*Pipeline) error {
	pipelines = r.device.toReserveFor(pipelines)
	for range count {
		c, err := r.Begin(q)
		if err != nil {
			return err
		}
		for _, p := range pipelines {
			if q == Graphics || p.point == vk.PipelineBindPointCompute {
				c.Use(p)
				c.Fence()
			}
		}
		if err := check(c.vk.EndCommandBuffer(c.handle), "recording commands"); err != nil {
			return err
		}
	}
	return r.Reset()
}

// Begin starts a command buffer for a queue.
func (r *Recorder) Begin(q Queue) (*Commands, error) {
	d, pool := r.device, &r.pools[q]
	a := d.scratch()
	if pool.used == len(pool.buffers) {
		c := &Commands{recorder: r, vk: d.vk, queue: q}
		var err error
		info := vk.New(a, vk.CommandPoolCreateInfo{Flags: vk.CommandPoolCreateTransientBit, QueueFamilyIndex: d.families[q]})
		if c.pool, err = create(d.vk.CreateCommandPool, d.device, info, "command pool"); err != nil {
			return nil, err
		}
		one := vk.New(a, vk.CommandBufferAllocateInfo{CommandPool: c.pool, CommandBufferCount: 1})
		if c.handle, err = create(d.vk.AllocateCommandBuffers, d.device, one, "command buffer"); err != nil {
			d.vk.DestroyCommandPool(d.device, c.pool)
			return nil, err
		}
		d.allocations.Add(1)
		pool.buffers = append(pool.buffers, c)
	}
	c := pool.buffers[pool.used]
	pool.used++
	c.err, c.pipeline, c.Next, c.firstUses = nil, nil, nil, nil
	info := vk.New(a, vk.CommandBufferBeginInfo{Flags: vk.CommandBufferUsageOneTimeSubmitBit})
	return c, check(d.vk.BeginCommandBuffer(c.handle, info), "beginning commands")
}

// Submit sends commands to their queue, to start once the other queue's timeline has reached
// after. It returns the value that their own queue's timeline reaches when they are done.
func (r *Recorder) Submit(c *Commands, after uint64) (uint64, error) {
	var wait vk.SemaphoreSubmitInfo
	if after > 0 {
		wait = semaphoreAt(r.device.queues[c.queue.Other()].timeline, after)
	}
	return r.submit(c, wait, vk.SemaphoreSubmitInfo{})
}

// semaphoreAt names a value of a timeline, or with 0 a binary semaphore, for all stages.
func semaphoreAt(s vk.Semaphore, value uint64) vk.SemaphoreSubmitInfo {
	return vk.SemaphoreSubmitInfo{Semaphore: s, Value: value, StageMask: Everything.Stages}
}

// submit waits for one semaphore and signals another besides the timeline. Either may be zero.
func (r *Recorder) submit(c *Commands, wait, signal vk.SemaphoreSubmitInfo) (uint64, error) {
	d := r.device
	count := 0
	for each := c; each != nil; each, count = each.Next, count+1 {
		if err := cmp.Or(each.err, checkSending(d.vk.EndCommandBuffer(each.handle), "recording commands")); err != nil {
			return 0, err
		}
	}
	a, q := d.scratch(), &d.queues[c.queue]
	buffers := vk.Make[vk.CommandBufferSubmitInfo](a, count)[:0]
	var firstUses []*Pipeline
	for each := c; each != nil; each = each.Next {
		buffers, firstUses = append(buffers, vk.CommandBufferSubmitInfo{CommandBuffer: each.handle}), append(firstUses, each.firstUses...)
	}
	q.Lock()
	defer q.Unlock()
	info := vk.New(a, vk.SubmitInfo2{
		CommandBufferInfoCount: uint32(count), PCommandBufferInfos: vk.New(a, buffers...),
		SignalSemaphoreInfoCount: 1,
		PSignalSemaphoreInfos:    vk.New(a, semaphoreAt(q.timeline, q.submitted.Load()+1), signal),
	})
	if signal.Semaphore != 0 {
		info.SignalSemaphoreInfoCount++
	}
	if wait.Semaphore != 0 {
		info.WaitSemaphoreInfoCount, info.PWaitSemaphoreInfos = 1, vk.New(a, wait)
	}
	if r.submitted.IsZero() {
		r.submitted = time.Now()
	}
	if err := checkSending(d.vk.QueueSubmit2(q.handle, 1, info, 0), "submitting commands"); err != nil {
		return 0, err
	}
	if r.done[c.queue] = q.submitted.Add(1); len(firstUses) > 0 {
		d.precompileIfSlow(firstUses, r.done)
	}
	return r.done[c.queue], nil
}

// Wait returns once all that the recorder submitted is over.
func (r *Recorder) Wait() error { return r.device.waitUntil(r.done) }

// Times returns the finished work's timestamps, in milliseconds after the first that was
// recorded. The slice is reused.
func (r *Recorder) Times() ([]float64, error) {
	d := r.device
	ticks := vk.Make[uint64](d.scratch(), int(r.stamped.Load()))
	if len(ticks) == 0 {
		return nil, nil
	}
	const flags = vk.QueryResult64Bit | vk.QueryResultWaitBit
	result := d.vk.GetQueryPoolResults(d.device, r.queries, 0, uint32(len(ticks)), uintptr(8*len(ticks)), unsafe.Pointer(&ticks[0]), 8, flags)
	r.firstTick = ticks[0]
	for i, tick := range ticks {
		r.times[i] = float64(ticksBetween(ticks[0], tick, d.clockBits)) * float64(d.properties.Limits.TimestampPeriod) / 1e6
	}
	return r.times[:len(ticks)], check(result, "reading timestamps")
}

// ticksBetween returns b - a on a clock that wraps after the given number of bits.
func ticksBetween(a, b uint64, bits uint32) int64 {
	return int64((b-a)<<(64-bits)) >> (64 - bits)
}
