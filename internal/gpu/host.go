package gpu

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// Host is a device that someone else made, and will destroy.
type Host struct {
	Instance, Physical, Device uintptr
	// GetInstanceProcAddr is zero for the system loader's.
	GetInstanceProcAddr uintptr
	// Queues has a zero Handle for a Compute queue that is not lent.
	Queues [MaxQueues]HostQueue
	// Optional names the optional requirements that were enabled, and what ray queries need.
	Optional []string
}

// HostQueue is a queue that the host lends. Lock may be nil.
type HostQueue struct {
	Handle uintptr
	Family uint32
	Lock   sync.Locker
}

// Requirements returns what the host's physical device must be created with.
func (h *Host) Requirements() (Requirements, error) {
	var in instance
	defer in.close()
	a, err := in.borrow(h)
	a.enabled.Families = a.families[:min(len(a.families), MaxQueues)]
	return a.enabled, err
}

// borrow takes up the host's instance, and describes its physical device.
func (in *instance) borrow(h *Host) (a adapter, err error) {
	if h.Instance == 0 || h.Physical == 0 {
		return a, errors.New("the host's Instance and PhysicalDevice must both be set")
	}
	if h.GetInstanceProcAddr != 0 {
		in.vk = vk.LoadFrom(h.GetInstanceProcAddr)
	} else if in.vk, err = vk.Load(); err != nil {
		return a, fmt.Errorf("%w: %w; %s", ErrNoDevice, err, driverAdvice)
	}
	in.handle, in.borrowed, in.labels = vk.Instance(h.Instance), true, slices.Contains(h.Optional, debugExtension)
	if in.vk.LoadInstance(in.handle); !in.vk.HasInstance11() {
		return a, Unsupported("the host's instance is for Vulkan 1.0; create it with an apiVersion of 1.3")
	}
	a = in.describe(vk.PhysicalDevice(h.Physical))
	if in.checkSurface(&a); a.Lacks != "" {
		return adapter{}, a.unusable()
	}
	return a, nil
}

// join takes up the host's device and queues.
func (d *Device) join(h *Host, otherRayPath bool) (err error) {
	graphics, compute := h.Queues[Graphics], h.Queues[Compute]
	switch {
	case h.Device == 0 || graphics.Handle == 0:
		return errors.New("the host's Device and Graphics queue must both be set")
	case compute.Handle == graphics.Handle:
		return errors.New("the host's two queues are the same; leave Compute zero")
	}
	if d.adapter, err = d.borrow(h); err != nil {
		return err
	}
	d.enabled.drop(h.Optional)
	d.families, d.clockBits, d.AsyncCompute = nil, 64, compute.Handle != 0
	families := d.queueFamilies(d.physical)
	for q, lent := range h.Queues {
		if lent.Handle == 0 {
			continue
		}
		wanted := [...]vk.QueueFlags{Graphics: vk.QueueGraphicsBit | vk.QueueComputeBit, Compute: vk.QueueComputeBit}[q]
		if f := int(lent.Family); f >= len(families) || families[f].QueueFlags&wanted != wanted || families[f].TimestampValidBits == 0 {
			return Unsupported("%s has no queue family %d that does %v work with timestamps", d.Name, f, Queue(q))
		}
		d.families, d.clockBits = append(d.families, lent.Family), min(d.clockBits, families[lent.Family].TimestampValidBits)
		d.queues[q].handle, d.queues[q].Locker = vk.Queue(lent.Handle), lent.Lock
	}
	if d.vk.LoadDevice(d.handle, vk.Device(h.Device)); !d.vk.HasDevice13() {
		return Unsupported("the host's device was not created for Vulkan 1.3 with VK_KHR_push_descriptor; enable its Requirements")
	}
	if d.labels && !d.vk.HasDebugUtils() {
		return Unsupported("the host names %s, and its instance was created without it", debugExtension)
	}
	if d.rayQueries = namesRayQueries(h.Optional) && d.takesRayQueries(otherRayPath); d.rayQueries && !d.vk.HasStructures() {
		return Unsupported("the host names %s, and its device was created without it", structureExtension)
	}
	d.device = vk.Device(h.Device)
	return nil
}
