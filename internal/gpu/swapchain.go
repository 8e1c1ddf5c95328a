package gpu

import (
	"cmp"
	"math"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// SwapchainDesc is what is wanted of a swapchain. The surface has the last word.
type SwapchainDesc struct {
	// Width and Height count only where the surface leaves its size to the program, as on Wayland.
	Width, Height int
	HDR           bool
	Sync          Sync
}

// Swapchain shows images in the device's window. It outlives resizes and lost surfaces.
type Swapchain struct {
	// Signal and Sync are what the surface granted, as of the last Prepare. NoHDR is as in [Info].
	Signal Signal
	Sync   Sync
	NoHDR  string

	device       *Device
	compositor   compositor
	desc         SwapchainDesc
	stale        bool // Whether the images must be made again,
	lost         bool // and the surface too.
	peakNits     float32
	awaitRefresh func() // The window's, while V-sync is a mailbox that it paces.

	images []Image
	// filled has a semaphore for each image, since only acquiring an image again shows that its
	// last presentation is done with one.
	filled []vk.Semaphore
	blits  [2]blit
	shown  int
}

// blit is a copy to the window that the device may still be working on.
type blit struct {
	*Recorder
	acquired vk.Semaphore
}

// NewSwapchain returns a swapchain for the window that the device was opened with.
func (d *Device) NewSwapchain() (*Swapchain, error) { return d.newSwapchain(&windowSystem{Device: d}) }

func (d *Device) newSwapchain(c compositor) (*Swapchain, error) {
	s := &Swapchain{device: d, compositor: c, stale: true, NoHDR: d.NoHDR}
	for i := range s.blits {
		var errRecorder, errSemaphore error
		s.blits[i].Recorder, errRecorder = d.NewRecorder(0)
		s.blits[i].acquired, errSemaphore = d.newSemaphore()
		if err := cmp.Or(errRecorder, errSemaphore); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

func (d *Device) newSemaphore() (vk.Semaphore, error) {
	d.allocations.Add(1)
	return create(d.vk.CreateSemaphore, d.device, vk.New(d.scratch(), vk.SemaphoreCreateInfo{}), "semaphore")
}

// Close waits for the device and frees the swapchain. It does nothing to nil.
func (s *Swapchain) Close() {
	if s == nil {
		return
	}
	d := s.device
	_ = d.waitForPresents() // A lost device is as good as an idle one here.
	s.compositor.destroy()
	d.closeSurface() // The window may go before the device does.
	for _, semaphore := range s.filled {
		d.vk.DestroySemaphore(d.device, semaphore)
	}
	for _, b := range s.blits {
		b.Close()
		d.vk.DestroySemaphore(d.device, b.acquired)
	}
}

// Prepare makes the swapchain anew if desc or the surface has changed. It reports false while
// there is nowhere to show a frame, as when the window is minimised.
func (s *Swapchain) Prepare(desc SwapchainDesc) (bool, error) {
	if desc != s.desc {
		s.desc, s.stale = desc, true
	}
	if s.stale {
		if err := s.rebuild(); err != nil {
			return false, err
		}
	}
	return !s.stale, nil
}

// rebuild leaves the swapchain stale if the surface is not ready for one.
func (s *Swapchain) rebuild() error {
	d := s.device
	if err := d.waitForPresents(); err != nil {
		return err
	}
	if s.lost {
		s.compositor.destroy()
		if err := s.compositor.renew(); err != nil {
			return err
		}
		s.lost = false
	}
	o, result := s.compositor.offer()
	if result < 0 {
		return s.note(result, "asking about the window")
	}
	extent := o.extent(s.desc)
	if extent.Width == 0 || extent.Height == 0 {
		return nil
	}
	format, ok := chooseFormat(o.formats, s.desc.HDR)
	if !ok || o.SupportedUsageFlags&vk.ImageUsageTransferDstBit == 0 {
		return Unsupported("the window's surface has no format that Keel can copy a frame to")
	}
	sync := chooseSync(o.modes, s.desc.Sync)
	mode := sync.mode()
	if s.awaitRefresh = nil; sync == VSync && d.window != nil && d.window.AwaitRefresh != nil && chooseSync(o.modes, Mailbox) == Mailbox {
		mode, s.awaitRefresh = Mailbox.mode(), d.window.AwaitRefresh
	}
	handles, result := s.compositor.create(vk.SwapchainCreateInfoKHR{
		MinImageCount: o.imageCount(), ImageFormat: format.format, ImageColorSpace: format.pair().ColorSpace,
		ImageExtent: extent, ImageArrayLayers: 1, ImageUsage: vk.ImageUsageTransferDstBit,
		PreTransform: o.transform(), PresentMode: mode, Clipped: vk.True,
		CompositeAlpha: o.SupportedCompositeAlpha & -o.SupportedCompositeAlpha, // The lowest bit is opaque.
	})
	if result < 0 {
		return s.note(result, "making the swapchain")
	}
	d.allocations.Add(1)
	s.images = s.images[:0]
	for _, handle := range handles {
		s.images = append(s.images, Image{ImageDesc: ImageDesc{Width: int(extent.Width), Height: int(extent.Height)}, handle: handle})
	}
	for len(s.filled) < len(s.images) {
		semaphore, err := d.newSemaphore()
		if err != nil {
			return err
		}
		s.filled = append(s.filled, semaphore)
	}
	s.Signal, s.Sync, s.NoHDR = format.signal, sync, whyNoHDR(o.formats, d.colorSpaces)
	s.stale, s.peakNits = false, 0
	d.Log.Debug("swapchain made", "width", extent.Width, "height", extent.Height, "signal", s.Signal)
	return nil
}

// note remembers what a result says of the surface, and returns an error only if it is fatal.
func (s *Swapchain) note(result vk.Result, doing string) error {
	switch result {
	case vk.ErrorSurfaceLostKHR:
		s.stale, s.lost = true, true
		s.device.Log.Warn("surface lost", "while", doing)
	case vk.ErrorOutOfDateKHR, vk.SuboptimalKHR:
		s.stale = true
	default:
		return check(result, doing)
	}
	return nil
}

func (o *offer) extent(desc SwapchainDesc) vk.Extent2D {
	if o.CurrentExtent.Width != math.MaxUint32 {
		return o.CurrentExtent
	}
	return vk.Extent2D{
		Width:  min(max(uint32(desc.Width), o.MinImageExtent.Width), o.MaxImageExtent.Width),
		Height: min(max(uint32(desc.Height), o.MinImageExtent.Height), o.MaxImageExtent.Height),
	}
}

// imageCount asks for three: one on screen, one waiting, and one to fill.
func (o *offer) imageCount() uint32 {
	return min(max(o.MinImageCount, 3), cmp.Or(o.MaxImageCount, math.MaxUint32))
}

// transform leaves the turning of a rotated screen to the compositor, if it is able.
func (o *offer) transform() vk.SurfaceTransformFlagsKHR {
	return cmp.Or(o.SupportedTransforms&vk.SurfaceTransformIdentityBitKHR, o.CurrentTransform)
}
