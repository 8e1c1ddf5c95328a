// Game is Embers, a one-minute game that uses only Keel's public API.
//
// Gather embers and carry them to the fire: a trail of n scores n². A sentry that catches you
// puts out your trail, and one that you dash through falls apart. Walk with WASD or the arrows,
// dash with the space bar, start again with Enter, and leave with Escape.
//
//	go run ./examples/game
//	go run ./examples/game -out game.png -after 25s    # no window: a bot plays
package main

import (
	"bytes"
	"errors"
	"flag"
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
	config := engine.Config{Settings: look()}
	flag.IntVar(&config.Width, "width", 1280, "the picture's width")
	flag.IntVar(&config.Height, "height", 720, "the picture's height")
	seed := flag.Uint64("seed", 1, "picks where embers and sentries appear")
	out := flag.String("out", "", "let a bot play without a window, and write the last frame to this PNG `file`")
	after := flag.Duration("after", 25*time.Second, "how long the bot plays")
	flag.Parse()

	var err error
	if g := newGame(*seed); *out == "" {
		err = playInWindow(g, config)
	} else {
		err = saveScreenshot(g, config, *after, *out)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func look() settings.Settings {
	s := settings.Multiplayer()
	s.AutoExposure, s.Exposure = false, 0
	s.SSR, s.BloomStrength, s.ShadowDistance = true, 0.1, 50
	return s
}

// draw renders the game as it stands, dt after the last frame.
func draw(r *engine.Renderer, g *game, dt time.Duration) error {
	size := image.Pt(r.Size())
	camera := g.animate(float32(size.X)/float32(size.Y), dt)
	if err := errors.Join(g.err, r.SetUI(g.hud(size))); err != nil {
		return err
	}
	_, err := r.Render(g.world, camera, dt)
	return err
}

// screenshot lets the bot play, and draws only the last few frames, which TAA blends.
func screenshot(g *game, config engine.Config, after time.Duration) (_ *image.RGBA, err error) {
	config.Settings.DynamicResolution = false
	r, err := engine.New(config)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	for left := max(after/tick, 1); left > 0; left-- {
		g.run(g.bot(), tick)
		if left > 8 {
			g.animate(float32(config.Width)/float32(config.Height), tick)
		} else if err := draw(r, g, tick); err != nil {
			return nil, err
		}
	}
	return r.SDR()
}

func saveScreenshot(g *game, config engine.Config, after time.Duration, path string) error {
	picture, err := screenshot(g, config, after)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := hdr.EncodeSRGBPNG(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}
