package gpu

import (
	"slices"
	"time"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// compositor is all that a Swapchain asks of the window system. Tests put in its place one that
// fails on cue, and offers HDR.
type compositor interface {
	// renew replaces a lost surface, which must have no images.
	renew() error
	offer() (offer, vk.Result)
	// create replaces the images, and destroy frees them. The device must be idle.
	create(vk.SwapchainCreateInfoKHR) ([]vk.Image, vk.Result)
	destroy()
	acquire(signal vk.Semaphore) (uint32, vk.Result)
	present(index uint32, wait vk.Semaphore) vk.Result
	describe(vk.HdrMetadataEXT)
	// layout is the one in which it takes images.
	layout() Layout
}

// offer is what a surface can do at the moment.
type offer struct {
	vk.SurfaceCapabilitiesKHR
	formats []vk.SurfaceFormatKHR
	modes   []vk.PresentModeKHR
}

// acquireTimeout keeps a compositor that holds on to a hidden window's images from hanging the host.
const acquireTimeout = 250 * time.Millisecond

// windowSystem is the real compositor.
type windowSystem struct {
	*Device
	swapchain vk.SwapchainKHR
}

func (w *windowSystem) renew() error {
	if err := w.newSurface(); err != nil {
		return err
	}
	if !w.presents(&w.adapter) {
		return check(vk.ErrorSurfaceLostKHR, w.Name+" can no longer present to the window")
	}
	return nil
}

func (w *windowSystem) offer() (o offer, result vk.Result) {
	if result = w.vk.GetPhysicalDeviceSurfaceCapabilitiesKHR(w.physical, w.surface, &o.SurfaceCapabilitiesKHR); result < 0 {
		return o, result
	}
	o.formats = w.blitFormats(w.physical)
	o.modes = enumerate(func(n *uint32, p *vk.PresentModeKHR) vk.Result {
		return w.vk.GetPhysicalDeviceSurfacePresentModesKHR(w.physical, w.surface, n, p)
	})
	return o, result
}

func (w *windowSystem) create(info vk.SwapchainCreateInfoKHR) ([]vk.Image, vk.Result) {
	info.Surface, info.OldSwapchain = w.surface, w.swapchain
	var created vk.SwapchainKHR
	result := w.vk.CreateSwapchainKHR(w.device, vk.New(w.scratch(), info), &created)
	w.destroy() // Even a failure retires the old one.
	if result < 0 {
		return nil, result
	}
	w.swapchain = created
	images := enumerate(func(n *uint32, p *vk.Image) vk.Result {
		result = w.vk.GetSwapchainImagesKHR(w.device, created, n, p)
		return result
	})
	return images, result
}

func (w *windowSystem) destroy() {
	w.vk.DestroySwapchainKHR(w.device, w.swapchain)
	w.swapchain = 0
}

func (w *windowSystem) acquire(signal vk.Semaphore) (uint32, vk.Result) {
	index := vk.Plain(w.scratch(), uint32(0))
	result := w.vk.AcquireNextImageKHR(w.device, w.swapchain, uint64(acquireTimeout), signal, 0, index)
	return *index, result
}

func (w *windowSystem) present(index uint32, wait vk.Semaphore) vk.Result {
	a, q := w.scratch(), &w.queues[Graphics]
	q.Lock()
	defer q.Unlock()
	return w.vk.QueuePresentKHR(q.handle, vk.New(a, vk.PresentInfoKHR{
		WaitSemaphoreCount: 1, PWaitSemaphores: vk.Plain(a, wait),
		SwapchainCount: 1, PSwapchains: vk.Plain(a, w.swapchain), PImageIndices: vk.Plain(a, index),
	}))
}

func (w *windowSystem) describe(metadata vk.HdrMetadataEXT) {
	if slices.Contains(w.extensions, metadataExtension) {
		a := w.scratch()
		w.vk.SetHdrMetadataEXT(w.device, 1, vk.Plain(a, w.swapchain), vk.New(a, metadata))
	}
}

func (*windowSystem) layout() Layout { return vk.ImageLayoutPresentSrcKHR }
