package main

/*
#cgo linux LDFLAGS: -ldl
#include <stdlib.h>
#include "host.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"image"
	"sync"
	"unsafe"
)

// Values of Vulkan's.
const (
	formatRGBA8          = 37 // VK_FORMAT_R8G8B8A8_UNORM
	layoutTransferSource = 6  // VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
)

// host is the engine in host.c.
type host struct {
	c         *C.Host
	queueLock sync.Mutex // Guards the first queue.
	bounds    image.Rectangle
}

func newHost(validate bool) (*host, error) {
	h, on := &host{c: (*C.Host)(C.calloc(1, C.sizeof_Host))}, C.int(0)
	if validate {
		on = 1
	}
	if err := h.check(C.hostCreateInstance(h.c, on)); err != nil {
		return nil, errors.Join(err, h.destroy())
	}
	return h, nil
}

// destroy fails if validation has said anything, as it does of whatever is left on the device.
func (h *host) destroy() error {
	defer C.free(unsafe.Pointer(h.c))
	if C.hostDestroy(h.c); h.c.messages > 0 {
		return fmt.Errorf("validation gave %d messages", h.c.messages)
	}
	return nil
}

func (h *host) check(status C.int) error {
	if status != 0 {
		return fmt.Errorf("%s failed with VkResult %d", C.GoString(h.c.failed), h.c.result)
	}
	return nil
}

func (h *host) getInstanceProcAddr() uintptr { return uintptr(h.c.getInstanceProcAddr) }
func (h *host) instance() uintptr            { return uintptr(h.c.instance) }
func (h *host) device() uintptr              { return uintptr(h.c.device) }
func (h *host) queue(i int) uintptr          { return uintptr(h.c.queues[i]) }
func (h *host) image() uint64                { return uint64(h.c.image) }
func (h *host) timeline() uint64             { return uint64(h.c.timeline) }

// physicalDevices lists at least one, and the best first.
func (h *host) physicalDevices() (all []uintptr) {
	for _, physical := range h.c.candidates[:h.c.candidateCount] {
		all = append(all, uintptr(physical))
	}
	return all
}

func (h *host) enableExtension(name string) {
	h.c.extensions[h.c.extensionCount] = C.CString(name)
	h.c.extensionCount++
}

func (h *host) enableFeature(structure uint32, offset uintptr) {
	C.hostEnableFeature(h.c, C.uint32_t(structure), C.size_t(offset))
}

// createDevice makes a device with one queue of each family, and the timeline semaphore.
func (h *host) createDevice(physical uintptr, families []uint32) error {
	return h.check(C.hostCreateDevice(h.c, C.uintptr_t(physical), (*C.uint32_t)(&families[0]), C.uint32_t(len(families))))
}

// createTarget makes the image, in a format of four bytes.
func (h *host) createTarget(width, height int, format uint32) error {
	h.bounds = image.Rect(0, 0, width, height)
	return h.check(C.hostCreateTarget(h.c, C.uint32_t(width), C.uint32_t(height), C.uint32_t(format)))
}

// readImage submits the host's pass, between two values of the timeline.
func (h *host) readImage(wait, signal uint64) error {
	h.queueLock.Lock()
	defer h.queueLock.Unlock()
	return h.check(C.hostReadImage(h.c, C.uint64_t(wait), C.uint64_t(signal)))
}

// signal sets the timeline from the CPU.
func (h *host) signal(value uint64) error { return h.check(C.hostSignal(h.c, C.uint64_t(value))) }

// pixels waits for a value of the timeline, and returns what the host's pass last read.
func (h *host) pixels(value uint64) (*image.RGBA, error) {
	if err := h.check(C.hostWait(h.c, C.uint64_t(value))); err != nil {
		return nil, err
	}
	m := image.NewRGBA(h.bounds)
	copy(m.Pix, unsafe.Slice((*byte)(h.c.pixels), len(m.Pix)))
	return m, nil
}
