//go:build !nowindow

package window_test

import (
	"log"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/window"
)

func Example() {
	w, err := window.Open(window.Options{Title: "Keel"})
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()
	config := engine.Config{Window: w.Surface()}
	config.Width, config.Height = w.Size()
	r, err := engine.New(config)
	if err != nil {
		panic(err)
	}
	defer func() { _ = r.Close() }()

	for world := new(scene.Scene); err == nil && !w.Held("escape"); {
		for _, e := range w.Poll() {
			if e.Kind == window.Quit {
				return
			}
		}
		if err = r.Resize(w.Size()); err == nil {
			_, err = r.Render(world, scene.Camera{}, time.Second/60)
		}
	}
}
