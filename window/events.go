//go:build !nowindow

package window

import (
	"slices"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// Kind says what an Event reports.
type Kind uint8

// The kinds of event.
const (
	// Press, Repeat and Release are of the key or mouse button in Name, which is one of [Buttons].
	// A notch of the wheel is a Press and a Release.
	Press Kind = iota + 1
	Repeat
	Release
	// Point says that the pointer is at X and Y, in pixels from the top left.
	Point
	// Drop says that the file whose path is Name was dropped on the window.
	Drop
	// Reshape says that the window was resized, moved, minimised or restored.
	Reshape
	// Quit says that the user asked to close the window.
	Quit
)

// Event is something that the user did.
type Event struct {
	Kind Kind
	Name string
	X, Y float32
}

// Poll returns the events since the last call, without waiting. The next call reuses the slice.
func (w *Window) Poll() []Event {
	w.events = slices.Delete(w.events, 0, w.polled) // Other calls, such as SetFullScreen, may add some.
	glfw.PollEvents()
	w.polled = len(w.events)
	for _, e := range w.events {
		if e.Kind == Press || e.Kind == Release {
			w.held[e.Name] = e.Kind == Press
		}
	}
	return w.events
}

// Held reports whether any of the [Buttons] named was down at the last [Window.Poll].
// A tap that began and ended within that poll counts, so a slow frame loses none.
func (w *Window) Held(buttons ...string) bool {
	for _, name := range buttons {
		if w.held[name] || slices.Contains(w.events[:w.polled], Event{Kind: Press, Name: name}) {
			return true
		}
	}
	return false
}

func (w *Window) listen() {
	add := func(e Event) { w.events = append(w.events, e) }
	button := func(name string, action glfw.Action) {
		if name != "" {
			add(Event{Kind: [...]Kind{glfw.Press: Press, glfw.Repeat: Repeat, glfw.Release: Release}[action], Name: name})
		}
	}
	g := w.glfw
	g.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		button(keyNames[key], action)
	})
	g.SetMouseButtonCallback(func(_ *glfw.Window, b glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		button(mouseNames[b], action)
	})
	var turned float64 // A touchpad scrolls by parts of a notch.
	g.SetScrollCallback(func(_ *glfw.Window, _, y float64) {
		for turned += y; turned >= 1; turned-- {
			button(wheelUp, glfw.Press)
			button(wheelUp, glfw.Release)
		}
		for ; turned <= -1; turned++ {
			button(wheelDown, glfw.Press)
			button(wheelDown, glfw.Release)
		}
	})
	density := w.density()
	g.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) {
		add(Event{Kind: Point, X: float32(x) * density, Y: float32(y) * density})
	})
	g.SetDropCallback(func(_ *glfw.Window, paths []string) {
		for _, path := range paths {
			add(Event{Kind: Drop, Name: path})
		}
	})
	g.SetFramebufferSizeCallback(func(*glfw.Window, int, int) {
		density = w.density()
		add(Event{Kind: Reshape})
	})
	g.SetPosCallback(func(*glfw.Window, int, int) { add(Event{Kind: Reshape}) })
	g.SetIconifyCallback(func(*glfw.Window, bool) { add(Event{Kind: Reshape}) })
	g.SetCloseCallback(func(*glfw.Window) { add(Event{Kind: Quit}) })
}

// density returns the pixels in one of the desktop's units.
func (w *Window) density() float32 {
	pixels, _ := w.glfw.GetFramebufferSize()
	units, _ := w.glfw.GetSize()
	return float32(max(pixels, 1)) / float32(max(units, 1))
}
