package gpu

import (
	"cmp"
	"math"
	"sync"
	"sync/atomic"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// Queue names one of a device's queues.
type Queue uint8

// The queues. Not every device has Compute.
const (
	Graphics Queue = iota
	Compute
	MaxQueues = 2

	// transferQueue is outside the frames, and only a device with both the others has it.
	transferQueue Queue = MaxQueues
	allQueues           = MaxQueues + 1
)

func (q Queue) String() string { return [...]string{"graphics", "compute", "transfer"}[q] }

// Other returns the queue that q is not.
func (q Queue) Other() Queue { return 1 - q }

type queue struct {
	sync.Locker // Held for every use of the handle.
	handle      vk.Queue
	timeline    vk.Semaphore
	submitted   atomic.Uint64 // The value that the latest submission signals.
}

// moment is a value on each queue's timeline.
type moment [allQueues]uint64

// latest returns the moment at which all that has been submitted is over. It leaves out the
// transfer queue, which Send waits for.
func (d *Device) latest() moment {
	return moment{d.queues[Graphics].submitted.Load(), d.queues[Compute].submitted.Load()}
}

// Submitted returns the value that a queue's timeline reaches when all that it has been sent is over.
func (d *Device) Submitted(q Queue) uint64 { return d.latest()[q] }

// await waits for a moment, for at most so many nanoseconds.
func (d *Device) await(m moment, timeout uint64) vk.Result {
	a := d.scratch()
	return d.vk.WaitSemaphores(d.device, vk.New(a, vk.SemaphoreWaitInfo{
		SemaphoreCount: uint32(len(d.families)),
		PSemaphores:    vk.Plain(a, d.queues[Graphics].timeline, d.queues[Compute].timeline, d.queues[transferQueue].timeline),
		PValues:        vk.Plain(a, m[:]...),
	}), timeout)
}

func (d *Device) waitUntil(m moment) error {
	return check(d.await(m, math.MaxUint64), "waiting for the device")
}

// WaitFor returns once the graphics queue's timeline has reached a value.
func (d *Device) WaitFor(value uint64) error { return d.waitUntil(moment{Graphics: value}) }

// Reached reports whether WaitFor would return at once, as it does on a lost device.
func (d *Device) Reached(value uint64) bool { return d.await(moment{Graphics: value}, 0) != vk.Timeout }

// WaitIdle returns once the device has finished all that this handle has set up, and all that
// any has submitted. It closes what this one has retired.
func (d *Device) WaitIdle() error {
	d.stalls++
	errSend, errWait := d.Send(), d.waitUntil(d.latest())
	d.closeRetired(len(d.retired)) // A lost device is as good as an idle one here.
	return cmp.Or(errSend, errWait)
}

// waitForPresents waits for the device, and for presentation too, which signals no timeline.
func (d *Device) waitForPresents() error {
	if err := d.WaitIdle(); err != nil {
		return err
	}
	q := &d.queues[Graphics]
	q.Lock()
	defer q.Unlock()
	return check(d.vk.QueueWaitIdle(q.handle), "waiting for the window")
}
