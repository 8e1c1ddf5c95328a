//go:build !nowindow

package main

import (
	"fmt"
	"image"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/window"
)

// openWindow fills the screen. It calls quit at Escape. The display's sync paces the frames.
func openWindow(config *engine.Config, quit func()) (_ screen, closeWindow func(), err error) {
	w, err := window.Open(window.Options{Title: "Cutscene"})
	if err != nil {
		return nil, nil, fmt.Errorf("%w; with -out FILE, no window is needed", err)
	}
	w.SetFullScreen(true)
	config.Window = w.Surface()
	config.Width, config.Height = w.Size()
	return func() image.Point {
		for _, e := range w.Poll() {
			if e.Kind == window.Quit || e.Name == "escape" {
				quit()
			}
		}
		size := image.Pt(w.Size())
		if size.X == 0 || size.Y == 0 { // Minimised, so nothing else holds the loop back.
			time.Sleep(time.Second / 60)
		}
		return size
	}, w.Close, nil
}
