package engine

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

// Window connects a renderer to a window of any windowing library. The window must outlive the
// renderer, and the host must call [Renderer.Resize] when its size in pixels changes.
//
// Until then, frames are stretched to fit. Each is drawn to Keel's own image and then blitted, and Keel replaces
// out-of-date swapchains and lost surfaces itself. An HDR swapchain is told the BT.2020 primaries, and the setting
// PeakNits as its mastering peak and MaxCLL.
type Window struct {
	// Extensions are the Vulkan instance extensions that NewSurface needs, VK_KHR_surface included.
	Extensions []string
	// NewSurface makes a VkSurfaceKHR from a VkInstance. New calls it, and so does Render if the
	// surface is lost. The renderer destroys each one.
	NewSurface func(instance uintptr) (surface uint64, err error)
	// AwaitRefresh may be nil. Otherwise [VSync] calls it before it presents each frame, in place of the driver's
	// wait. It returns when the display is ready, or after a tenth of a second or so. It is for Wayland,
	// where a driver may wait for ever while the window is hidden.
	AwaitRefresh func()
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
		return errNoWindow
	case p.Sync > Unlocked:
		return fmt.Errorf("%v is not a way to present", p.Sync)
	}
	r.screen.asked = p
	if visible, err := r.screen.prepare(r.config.Width, r.config.Height); !visible {
		return err
	}
	return cmp.Or(r.configure(r.asked), r.screen.configurePanes())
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
	panes     []Pane // None means the renderer alone.
	shown     []gpu.Pane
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
	if len(s.panes) > 0 {
		width, height = s.paneExtent()
	}
	return s.Prepare(gpu.SwapchainDesc{Width: width, Height: height, HDR: !s.asked.SDR, Sync: gpu.Sync(s.asked.Sync)})
}

// encoding returns the output that the window takes.
func (s *screen) encoding() int {
	return [...]int{gpu.SRGB: spirv.EncodeSRGB, gpu.HDR10: spirv.EncodePQ, gpu.ScRGB: spirv.EncodeScRGB}[s.Signal]
}

// outputs adds that one to those that the host reads.
func (s *screen) outputs(read Output) uint8 { return uint8(read) | 1<<s.encoding() }

// prepareScreen reports whether a frame is worth drawing.
func (r *Renderer) prepareScreen() (visible bool, err error) {
	if r.screen.Swapchain != nil {
		if visible, err = r.screen.prepare(r.config.Width, r.config.Height); !visible {
			return false, err
		}
	}
	if r.shownOn == nil || r.config.Outputs == r.shownOn.outputs(r.asked.Outputs) {
		r.resignal = nil
		return true, nil
	}
	return r.followSignal()
}

func (r *Renderer) present() error {
	s := &r.screen
	if s.Swapchain == nil {
		return nil
	}
	defer r.trace.cpu.Since("present", time.Now(), r.stats.submitted)
	panes := s.panes
	if len(panes) == 0 {
		panes = []Pane{{r, r.bounds()}}
	}
	s.shown = s.shown[:0]
	for _, p := range panes {
		source, _ := p.Renderer.output(s.encoding()) // A pane with no frame stays black.
		s.shown = append(s.shown, gpu.Pane{Source: source, Area: p.Area})
	}
	return s.Present(r.config.Settings.PeakNits, s.shown...)
}

// Pane is a renderer's place in a window.
type Pane struct {
	Renderer *Renderer
	// Area is in the window's pixels. The renderer's output is stretched over it.
	Area image.Rectangle
}

// SetPanes splits the renderer's window between renderers that share its device. Each of its
// frames then presents the last frame of every pane, later panes on top, so render it last.
// The panes should reach the window's right and bottom edges; what they leave uncovered is black.
// With none, the renderer has the window to itself again.
//
// Renderers that share a window must be used from one goroutine at a time, as if they were one.
func (r *Renderer) SetPanes(panes ...Pane) error {
	switch {
	case r.passes == nil:
		return errClosed
	case r.screen.Swapchain == nil:
		return errNoWindow
	}
	for i, p := range panes {
		switch {
		case p.Renderer == nil || p.Renderer.passes == nil || !p.Renderer.device.Shares(r.device):
			return fmt.Errorf("pane %d needs an open renderer on the window's device; see Config.Share", i)
		case p.Area.Empty() || !p.Area.In(image.Rect(0, 0, farthestPixel, farthestPixel)):
			return fmt.Errorf("pane %d is at %v, which is no part of a window", i, p.Area)
		}
	}
	for _, p := range r.screen.panes {
		p.Renderer.shownOn = nil
	}
	for _, p := range panes {
		p.Renderer.shownOn = &r.screen
	}
	r.shownOn, r.screen.panes = &r.screen, slices.Clone(panes)
	return r.screen.configurePanes()
}

// configurePanes has each pane's renderer make the output that the window takes.
func (s *screen) configurePanes() error {
	for _, p := range s.panes {
		if r := p.Renderer; r.passes != nil {
			if err := r.configure(r.asked); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *screen) paneExtent() (width, height int) {
	for _, p := range s.panes {
		width, height = max(width, p.Area.Max.X), max(height, p.Area.Max.Y)
	}
	return width, height
}
