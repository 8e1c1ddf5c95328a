package engine

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"math/bits"
	"sync"
	"time"

	"github.com/keel/keel/internal/gpu"
)

// Host is a Vulkan device that the program made, with any binding. It must outlive the renderers
// on it, which destroy nothing that they did not create.
//
// Vulkan cannot say what a device was created with, hence Enabled. A machine may list a device that Keel cannot run
// on beside one that it can, so take one for which [Host.Requirements] succeeds.
//
// Keel never calls vkDeviceWaitIdle. Do not hold a queue's Lock while calling it. [Stats.GPUMS], and so the
// resolution controller, counts only Keel's own passes, so take the host's share out of the budget. Work of the
// host's that runs at the same moment still slows them.
type Host struct {
	// Instance is a VkInstance, created with an apiVersion of at least 1.3.
	Instance uintptr
	// PhysicalDevice is a VkPhysicalDevice.
	PhysicalDevice uintptr
	// Device is a VkDevice, created with what [Host.Requirements] returns.
	Device uintptr
	// GetInstanceProcAddr is the address of the program's vkGetInstanceProcAddr. Zero means
	// that of the system's loader.
	GetInstanceProcAddr uintptr
	// Graphics must do compute work too. Compute is a second queue, on which passes overlap;
	// zero means none.
	Graphics, Compute Queue
	// Enabled names the optional features and extensions that were enabled; Keel uses no others.
	// With "VK_EXT_debug_utils" of the instance among them, it labels its objects and passes.
	// It uses ray-tracing hardware if they include "VK_KHR_ray_query", "VK_KHR_acceleration_structure",
	// "VK_KHR_deferred_host_operations", "rayQuery" and "accelerationStructure", which Requirements does not list.
	Enabled []string
}

// Queue is a queue that the host lends.
type Queue struct {
	// Handle is a VkQueue, and Family is the index of its family.
	Handle uintptr
	Family uint32
	// Lock is held for each of Keel's uses of the queue, from any goroutine, and never while it
	// waits for the device. Nil means that nothing else uses the queue, other renderers aside
	// that have it through [Config.Share].
	Lock sync.Locker
}

// Requirements are what to create a device with.
type Requirements struct {
	Extensions []Extension
	Features   []Feature
	// QueueFamilies has the best family for [Host.Graphics], and then that for [Host.Compute] if
	// the device has one.
	QueueFamilies []uint32
}

// Extension is a device extension to enable.
type Extension struct {
	Name string
	// Optional says that Keel runs without it. Name it in [Host.Enabled] if you enable it.
	Optional bool
}

// Feature is a device feature to enable.
type Feature struct {
	// Name is that of its field, such as "dynamicRendering".
	Name string
	// Optional says that Keel runs without it. Name it in [Host.Enabled] if you enable it.
	Optional bool
	// Structure is the sType of the struct that holds it: VkPhysicalDeviceFeatures2, or
	// VkPhysicalDeviceVulkan12Features or VkPhysicalDeviceVulkan13Features.
	Structure uint32
	// Offset is the place of its VkBool32 in that struct, in bytes.
	Offset uintptr
}

// Requirements returns what Keel needs of the physical device, and the optional things that it
// would use and the device offers. It needs only Instance and PhysicalDevice to be set.
// If the device falls short, the error is [ErrUnsupported], and says what it lacks and what to do.
func (h Host) Requirements() (Requirements, error) {
	found, err := h.lent().Requirements()
	r := Requirements{QueueFamilies: found.Families}
	for _, e := range found.Extensions {
		r.Extensions = append(r.Extensions, Extension(e))
	}
	for _, f := range found.Features {
		r.Features = append(r.Features, Feature(f))
	}
	return r, err
}

func (h *Host) lent() *gpu.Host {
	if h == nil {
		return nil
	}
	return &gpu.Host{
		Instance: h.Instance, Physical: h.PhysicalDevice, Device: h.Device, GetInstanceProcAddr: h.GetInstanceProcAddr,
		Queues: [...]gpu.HostQueue{gpu.HostQueue(h.Graphics), gpu.HostQueue(h.Compute)}, Optional: h.Enabled,
	}
}

// HostImage is a place in an image of the host's.
//
// It is written by one blit, and may be a swapchain's image with binary semaphores. Wait holds back the queue, and
// so later frames and Close: signal it from another queue, from the CPU, or from work that was submitted earlier.
type HostImage struct {
	// Handle is a 2D VkImage with one sample, optimal tiling and VK_IMAGE_USAGE_TRANSFER_DST_BIT,
	// which the family of [Host.Graphics] may use. Its first level and layer are written.
	Handle uint64
	// Format is its VkFormat. The output's values are stored as they are: an _SRGB format gets
	// the same bytes as its _UNORM counterpart.
	Format uint32
	// Area must lie in the image, and the output is stretched over it. Zero means the output's own bounds.
	Area image.Rectangle
	// LayoutBefore is the VkImageLayout in which Keel finds the image; zero, which is UNDEFINED,
	// discards all that it holds. LayoutAfter is the one in which Keel leaves it.
	LayoutBefore, LayoutAfter uint32
	// Wait is waited for before the image is touched, and Signal is signalled once it is written.
	Wait, Signal Semaphore
}

// Semaphore is a value of a timeline semaphore, or with a Value of 0 a binary one. Zero means none.
type Semaphore struct {
	// Handle is a VkSemaphore.
	Handle uint64
	Value  uint64
}

// CopyTo puts one output of the last frame into the host's image, on the graphics queue, and
// returns without waiting for it. Neither the copy nor its wait counts in any frame's GPU time.
func (r *Renderer) CopyTo(output Output, to HostImage) error {
	if bits.OnesCount8(uint8(output)) != 1 || output&^(SDR|HDR10|Linear) != 0 {
		return fmt.Errorf("outputs %#b are not one of SDR, HDR10 and Linear", output)
	}
	from, err := r.output(bits.TrailingZeros8(uint8(output)))
	area := cmp.Or(to.Area, r.bounds())
	switch {
	case err != nil:
		return err
	case r.asked.Host == nil:
		return errors.New("the renderer is not on a device of the host's; see Config.Host")
	case to.Handle == 0 || to.LayoutAfter == 0:
		return errors.New("the host's image needs a Handle and a LayoutAfter")
	case area.Empty() || !area.In(image.Rect(0, 0, math.MaxInt32, math.MaxInt32)):
		return fmt.Errorf("%v is no part of an image", area)
	}
	defer r.trace.cpu.Since("CopyTo", time.Now(), r.stats.submitted)
	return r.copier.Deliver(from, &gpu.HostImage{
		Handle: to.Handle, Format: to.Format, Area: area, Before: gpu.Layout(to.LayoutBefore), After: gpu.Layout(to.LayoutAfter),
		Wait: gpu.Semaphore(to.Wait), Signal: gpu.Semaphore(to.Signal),
	})
}
