//go:build !nowindow

package main

import (
	"errors"
	"log"
	"slices"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/window"
)

func main() {
	if err := play(); err != nil {
		log.Fatal(err)
	}
}

func play() error {
	w, err := window.Open(window.Options{Title: "Ball", Width: 640, Height: 360})
	if err != nil {
		return err
	}
	defer w.Close()
	r, err := engine.New(engine.Config{Width: 640, Height: 360, Window: w.Surface(), Settings: settings.Multiplayer()})
	if err != nil {
		return err
	}
	g, quits := newGame(), func(e window.Event) bool { return e.Kind == window.Quit || e.Name == "escape" }
	for last := time.Now(); err == nil && !slices.ContainsFunc(w.Poll(), quits); {
		var speed float32
		if w.Held("right") {
			speed = 3
		} else if w.Held("left") {
			speed = -3
		}
		dt := min(time.Since(last), time.Second/10)
		last = time.Now()
		err = errors.Join(r.Resize(w.Size()), g.frame(r, speed, dt))
	}
	return errors.Join(err, r.Close())
}
