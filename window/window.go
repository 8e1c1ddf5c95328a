//go:build !nowindow

package window

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/keel/keel/engine"
)

// Options configure Open.
type Options struct {
	Title string
	// Width and Height are in the desktop's units, which on a dense screen span several pixels.
	// Zero means 1280×720.
	Width, Height int
	// Hidden makes a window that is never shown, to ask what its surface offers.
	Hidden bool
}

// Window is an open window. A program may have one at a time.
type Window struct {
	glfw     *glfw.Window
	events   []Event
	polled   int // How many of the events Poll has returned.
	held     map[string]bool
	windowed image.Rectangle // Where it was before it filled the screen.
}

// Open opens a window.
func Open(o Options) (*Window, error) {
	if err := initGLFW(); err != nil {
		return nil, fmt.Errorf("there is no display: %w", err)
	}
	w := &Window{held: map[string]bool{}}
	if err := w.create(o); err != nil {
		glfw.Terminate()
		return nil, err
	}
	w.listen()
	return w, nil
}

func (w *Window) create(o Options) (err error) {
	if min(o.Width, o.Height) < 0 || max(o.Width, o.Height) > 1<<15-1 {
		return fmt.Errorf("a window cannot be %dx%d", o.Width, o.Height)
	}
	if !glfw.VulkanSupported() {
		_, err := engine.Devices() // It knows what to install on this system.
		return cmp.Or(err, fmt.Errorf("%w: GLFW finds no Vulkan loader", engine.ErrNoDevice))
	}
	glfw.WindowHint(glfw.ClientAPI, glfw.NoAPI)
	if o.Hidden {
		glfw.WindowHint(glfw.Visible, glfw.False)
	}
	if w.glfw, err = glfw.CreateWindow(cmp.Or(o.Width, 1280), cmp.Or(o.Height, 720), o.Title, nil, nil); err == nil && w.glfw == nil {
		err = errors.New("the window system refused a window")
	}
	return err
}

// Close destroys the window, after any renderer that presents to it was closed.
func (w *Window) Close() {
	closeRefreshWaiter()
	glfw.Terminate()
}

// Surface returns the window as [engine.Config] takes it.
func (w *Window) Surface() *engine.Window {
	return &engine.Window{Extensions: w.glfw.GetRequiredInstanceExtensions(), NewSurface: w.newSurface, AwaitRefresh: w.refreshWaiter()}
}

// Size returns the size in pixels, which is zero while the window is minimised.
func (w *Window) Size() (width, height int) {
	if w.glfw.GetAttrib(glfw.Iconified) == glfw.True {
		return 0, 0
	}
	return w.glfw.GetFramebufferSize()
}

// SetTitle changes the title.
func (w *Window) SetTitle(title string) { w.glfw.SetTitle(title) }

// GrabPointer hides the pointer and frees its motion from the edges of the screen, or lets it go.
func (w *Window) GrabPointer(grab bool) {
	mode := glfw.CursorNormal
	if grab {
		mode = glfw.CursorDisabled
	}
	w.glfw.SetInputMode(glfw.CursorMode, mode)
}

// SetFullScreen makes the window fill the monitor that it is on, in that monitor's present mode,
// or puts it back.
func (w *Window) SetFullScreen(full bool) {
	if full == (w.glfw.GetMonitor() != nil) {
		return
	}
	if r := w.windowed; !full {
		w.glfw.SetMonitor(nil, r.Min.X, r.Min.Y, r.Dx(), r.Dy(), glfw.DontCare)
	} else if monitor, mode := w.monitor(); mode != nil {
		w.windowed = w.place()
		w.glfw.SetMonitor(monitor, 0, 0, mode.Width, mode.Height, glfw.DontCare)
	}
}

// RefreshHz returns the refresh rate of the monitor that the window is on, or 0 if it is unknown.
func (w *Window) RefreshHz() int {
	if _, mode := w.monitor(); mode != nil {
		return mode.RefreshRate
	}
	return 0
}

// place returns the window's area on the desktop. Wayland keeps its position secret.
func (w *Window) place() image.Rectangle {
	r := image.Rectangle{Max: image.Pt(w.glfw.GetSize())}
	if !onWayland {
		r = r.Add(image.Pt(w.glfw.GetPos()))
	}
	return r
}

// monitor returns the one that shows most of the window, or nils.
func (w *Window) monitor() (best *glfw.Monitor, bestMode *glfw.VidMode) {
	place, most := w.place(), -1
	for _, monitor := range glfw.GetMonitors() {
		if mode := monitor.GetVideoMode(); mode != nil {
			shown := image.Rect(0, 0, mode.Width, mode.Height).Add(image.Pt(monitor.GetPos())).Intersect(place)
			if area := shown.Dx() * shown.Dy(); area > most {
				best, bestMode, most = monitor, mode, area
			}
		}
	}
	return best, bestMode
}
