//go:build !nowindow

package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/window"
)

func playInWindow(g *game, config engine.Config) (err error) {
	w, err := window.Open(window.Options{Title: "Embers", Width: config.Width, Height: config.Height})
	if err != nil {
		return fmt.Errorf("%w; with -out FILE, the game needs no window", err)
	}
	defer w.Close()
	config.Window = w.Surface()
	config.Width, config.Height = w.Size()
	r, err := engine.New(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()

	last := time.Now()
	for {
		for _, e := range w.Poll() {
			if e.Kind == window.Quit || e.Name == "escape" {
				return nil
			}
		}
		if err := r.Resize(w.Size()); err != nil {
			return err
		}
		dt := min(time.Since(last), time.Second/4) // After a stall, the game goes on from where it was.
		last = time.Now()
		if width, _ := r.Size(); width == 0 { // Minimised, and so paused.
			time.Sleep(time.Second / 20)
			continue
		}
		g.run(readInput(w), dt)
		if err := draw(r, g, dt); err != nil {
			return err
		}
	}
}

func readInput(w *window.Window) input {
	held := func(buttons ...string) float32 {
		if w.Held(buttons...) {
			return 1
		}
		return 0
	}
	return input{
		walk:    vec{held("d", "right") - held("a", "left"), 0, held("s", "down") - held("w", "up")},
		dash:    w.Held("space"),
		restart: w.Held("enter"),
	}
}
