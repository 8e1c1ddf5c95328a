//go:build !nowindow

package main

import (
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/window"
)

func playInWindow(g *game, config engine.Config) (err error) {
	w, err := window.Open(window.Options{Title: "Adventure", Width: config.Width, Height: config.Height})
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

	axis := func(less, more string) float32 { return share(w.Held(more)) - share(w.Held(less)) }
	for last := time.Now(); err == nil; {
		in := input{cursor: g.cursor}
		for _, e := range w.Poll() {
			switch {
			case e.Kind == window.Quit || e.Name == "escape":
				return nil
			case e.Kind == window.Point:
				in.cursor = image.Pt(int(e.X), int(e.Y))
			case e.Kind == window.Press && e.Name == "mouse-left":
				in.click = true
			}
		}
		in.walk, in.turn = vec{axis("a", "d"), 0, axis("w", "s")}, axis("e", "q")
		in.run, in.hurry = w.Held("left-shift", "right-shift"), w.Held("t")
		dt := min(time.Since(last), time.Second/10) // After a stall, the game goes on from where it was.
		last, err = time.Now(), r.Resize(w.Size())
		if width, _ := r.Size(); width == 0 { // Minimised, and so paused.
			time.Sleep(time.Second / 20)
		} else if err == nil {
			g.step(in, dt)
			err = g.draw(r, dt)
		}
	}
	return err
}
