package engine

import (
	"errors"
	"fmt"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/spirv"
)

// Window connects a renderer to a window of any windowing library. The window must outlive the
// renderer, and the host must call [Renderer.Resize] when its size in pixels changes.
type Window struct {
	// Extensions are the Vulkan instance extensions that NewSurface needs, VK_KHR_surface included.
	Extensions []string
	// NewSurface makes a VkSurfaceKHR from a VkInstance. New calls it, and so does Render if the
	// surface is lost. The renderer destroys each one.
	NewSurface func(instance uintptr) (surface uint64, err error)
}

// Sync says when a finished frame reaches the screen.
type Sync uint8

// The ways to present. A window that lacks one gets the one above it.
const (
	// VSync shows every frame, each at a refresh, and makes Render wait its turn.
	VSync = Sync(gpu.VSync)
	// Mailbox shows the newest frame at each refresh, and drops the others.
	Mailbox = Sync(gpu.Mailbox)
	// Unlocked shows each frame at once, and may tear.
	Unlocked = Sync(gpu.Unlocked)
)

// String returns "vsync", "mailbox" or "unlocked".
func (s Sync) String() string {
	if s > Unlocked {
		return fmt.Sprintf("Sync(%d)", uint8(s))
	}
	return [...]string{VSync: "vsync", Mailbox: "mailbox", Unlocked: "unlocked"}[s]
}

// Presentation is what a renderer asks of its window. Zero means V-sync, and HDR where it is offered.
type Presentation struct {
	Sync Sync
	// SDR keeps to sRGB even where the window offers HDR.
	SDR bool
}

// Display is what the window granted.
type Display struct {
	// Signal is "HDR10", "scRGB" or "sRGB": the first of them that the window offers.
	Signal string
	Sync   Sync
	// NoHDR says why the window cannot show HDR. It is empty if it can.
	NoHDR string
}

// SetPresentation changes how frames reach the window. [Renderer.Display] tells what came of it.
func (r *Renderer) SetPresentation(p Presentation) error {
	switch {
	case r.passes == nil:
		return errClosed
	case r.screen.Swapchain == nil:
		return errors.New("the renderer has no window")
	case p.Sync > Unlocked:
		return fmt.Errorf("%v is not a way to present", p.Sync)
	}
	r.screen.asked = p
	_, err := r.prepareScreen()
	return err
}

// Display tells how frames reach the window. It is zero without one.
func (r *Renderer) Display() Display {
	if s := r.screen.Swapchain; s != nil {
		return Display{s.Signal.String(), Sync(s.Sync), s.NoHDR}
	}
	return Display{}
}

// screen is the renderer's side of a window. Without one, its Swapchain is nil.
type screen struct {
	*gpu.Swapchain
	asked     Presentation
	minimised bool
}

func (s *screen) open(device *gpu.Device, width, height int) (err error) {
	if s.Swapchain, err = device.NewSwapchain(); err == nil {
		_, err = s.prepare(width, height)
	}
	return err
}

func (s *screen) prepare(width, height int) (visible bool, err error) {
	if s.minimised {
		return false, nil
	}
	return s.Prepare(gpu.SwapchainDesc{Width: width, Height: height, HDR: !s.asked.SDR, Sync: gpu.Sync(s.asked.Sync)})
}

// encoding returns the output that the window takes.
func (s *screen) encoding() int {
	return [...]int{gpu.SRGB: spirv.EncodeSRGB, gpu.HDR10: spirv.EncodePQ, gpu.ScRGB: spirv.EncodeScRGB}[s.Signal]
}

// outputs adds that one to those that the host reads.
func (s *screen) outputs(read Output) uint8 { return uint8(read) | 1<<s.encoding() }

// prepareScreen reports whether a frame is worth drawing. A window may change its signal at any
// time, as when it moves to another display, and the frame's outputs then follow.
func (r *Renderer) prepareScreen() (visible bool, err error) {
	if r.screen.Swapchain == nil {
		return true, nil
	}
	visible, err = r.screen.prepare(r.config.Width, r.config.Height)
	if visible && r.config.Outputs != r.screen.outputs(r.asked.Outputs) {
		err = r.configure(r.asked)
	}
	return visible && err == nil, err
}

func (r *Renderer) present() error {
	if r.screen.Swapchain == nil {
		return nil
	}
	image, layout := r.passes.Result(r.screen.encoding())
	return r.screen.Present(image, layout, r.config.Settings.PeakNits)
}
