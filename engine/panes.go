package engine

import (
	"fmt"
	"image"
	"slices"
)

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
