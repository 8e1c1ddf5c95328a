//go:build nowindow

package main

import (
	"log"
	"os"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
)

func main() {
	r, err := engine.New(engine.Config{Width: 640, Height: 360})
	check(err)
	g := newGame()
	for range 30 {
		check(g.frame(r, 2, time.Second/60))
	}
	picture, err := r.SDR()
	check(err)
	check(hdr.EncodeSRGBPNG(os.Stdout, picture))
	check(r.Close())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
