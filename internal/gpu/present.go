package gpu

import (
	"image"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// Pane is an image, and where it goes. Without an image, it covers nothing.
type Pane struct {
	Source
	Area image.Rectangle
}

// Present shows panes, later ones on top, once all that the graphics queue was given is over.
// Their bounds, from the origin, are stretched to the window, and what none covers is black.
// The images must hold the swapchain's Signal, with nothing above peakNits. A frame that the
// window is not ready for is dropped, which is no error.
func (s *Swapchain) Present(peakNits float32, panes ...Pane) error {
	b := &s.blits[s.shown%len(s.blits)]
	c, err := b.restart(Graphics) // Were this to fail after acquiring, nothing would take the image or its semaphore.
	if err != nil {
		return err
	}
	index, ok, err := s.acquire(b.acquired)
	if !ok {
		return err
	}
	if s.Signal != SRGB && s.peakNits != peakNits {
		s.peakNits = peakNits
		s.compositor.describe(hdrMetadata(peakNits))
	}
	writing, target := CopyTarget.Scope(false), &s.images[index]
	c.Barriers(Barrier{writing, writing, target, Undefined, CopyTarget.Layout()})
	c.compose(panes, target)
	c.Barriers(Barrier{writing, Scope{Stages: Everything.Stages}, target, CopyTarget.Layout(), s.compositor.layout()})
	if _, err := b.submit(c, semaphoreAt(b.acquired, 0), semaphoreAt(s.filled[index], 0)); err != nil {
		return err
	}
	if s.shown++; s.awaitRefresh != nil {
		s.awaitRefresh()
	}
	return s.note(s.compositor.present(index, s.filled[index]), "presenting")
}

// acquire tries a second time with new images, or a window that is being resized would show nothing.
func (s *Swapchain) acquire(signal vk.Semaphore) (index uint32, ok bool, err error) {
	for range 2 {
		drawnFor := s.Signal
		if ready, err := s.Prepare(s.desc); !ready || s.Signal != drawnFor {
			return 0, false, err
		}
		index, result := s.compositor.acquire(signal)
		if err := s.note(result, "acquiring the window's image"); err != nil || result >= 0 {
			return index, result == vk.Success || result == vk.SuboptimalKHR, err
		}
	}
	return 0, false, nil
}

func (c *Commands) compose(panes []Pane, window *Image) {
	var bounds image.Point
	for _, p := range panes {
		bounds = image.Pt(max(bounds.X, p.Area.Max.X), max(bounds.Y, p.Area.Max.Y))
	}
	stretched := func(p image.Point) image.Point {
		return image.Pt(p.X*window.Width/bounds.X, p.Y*window.Height/bounds.Y)
	}
	if panes[0].Image == nil || panes[0].Area != (image.Rectangle{Max: bounds}) {
		c.Clear(window, 0)
	}
	for _, p := range panes {
		if area := (image.Rectangle{stretched(p.Area.Min), stretched(p.Area.Max)}); p.Image != nil && !area.Empty() {
			c.Barriers(Barrier{Before: CopyTarget.Scope(false), After: CopyTarget.Scope(false)})
			c.blit(p.Source, window, area)
		}
	}
}

// hdrMetadata describes frames in BT.2020 that were tone mapped to a peak, so that a display
// which reaches it need not map them again. Their average light is left at 0, for unknown.
func hdrMetadata(peakNits float32) vk.HdrMetadataEXT {
	return vk.HdrMetadataEXT{
		DisplayPrimaryRed: vk.XYColorEXT{X: 0.708, Y: 0.292}, DisplayPrimaryGreen: vk.XYColorEXT{X: 0.170, Y: 0.797},
		DisplayPrimaryBlue: vk.XYColorEXT{X: 0.131, Y: 0.046}, WhitePoint: vk.XYColorEXT{X: 0.3127, Y: 0.3290},
		MaxLuminance: peakNits, MaxContentLightLevel: peakNits,
	}
}
