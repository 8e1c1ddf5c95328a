// Adventure is a small third-person game that uses only Keel's public API, and one renderer.
//
// Find the five gems. Walk with WASD, run with shift, and turn the camera with Q and E. Click what
// the cursor outlines: the door, a brazier or a gem. Hold T to hurry the day, and leave with Escape.
//
//	go run ./examples/adventure
//	go run ./examples/adventure -size 1280x720 -out adventure.png    # no window: a bot plays
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"image"
	"log"
	"os"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/settings"
)

func main() {
	log.SetFlags(0)
	config := engine.Config{Width: 1280, Height: 720, Settings: settings.Campaign()}
	config.Settings.LocalExposure = 0.3
	flag.Func("size", "the picture's `WxH` (default 1280x720)", func(size string) error {
		_, err := fmt.Sscanf(size+"\n", "%dx%d\n", &config.Width, &config.Height)
		return err
	})
	hour := flag.Float64("hour", 9.5, "the time of day at the start")
	out := flag.String("out", "", "let a bot play without a window, and write the last frame to this PNG `file`")
	after := flag.Duration("after", 4*time.Second, "how long the bot plays")
	flag.Parse()

	var err error
	if g := newGame(*hour); *out == "" {
		err = playInWindow(g, config)
	} else {
		err = saveScreenshot(g, config, *after, *out)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// saveScreenshot draws only the last frames, which is enough for the light to settle.
func saveScreenshot(g *game, config engine.Config, after time.Duration, path string) (err error) {
	const tick, drawn = time.Second / 60, 24
	config.Settings.BudgetMS = 0
	r, err := engine.New(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	for left := max(after/tick, 1); left > 0 && err == nil; left-- {
		if g.step(g.bot(image.Rect(0, 0, config.Width, config.Height)), tick); left <= drawn {
			err = g.draw(r, tick)
		}
	}
	picture, errRead := r.SDR()
	if err != nil || errRead != nil {
		return errors.Join(err, errRead)
	}
	var file bytes.Buffer
	if err := hdr.EncodeSRGBPNG(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}

// bot opens the door, stands at the mirror with its cursor on a gem, and then runs outside.
func (g *game) bot(screen image.Rectangle) (in input) {
	g.doorOpens = true
	goal := vec{-3.1, 0, -2.4}
	if in.run = g.world.Time() > 4.5; in.run {
		goal = vec{1.6, 0, -2.4 - 11*share(g.hero.position.X() > 1.2)}
	}
	if way := goal.Sub(g.hero.position); way.Len() > 0.2 {
		in.walk = turned(way, -g.yaw)
	}
	in.cursor, _ = g.camera.Pixel(gemPlaces[0], screen)
	return in
}
