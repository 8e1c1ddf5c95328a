package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/keel/keel/benchmarks"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

const tourFolder = "out"

// tour is what demo does with no arguments: it draws the showcase, and runs a short benchmark of it.
func tour() error {
	devices, err := engine.Devices()
	if err != nil {
		return err
	}
	picture, frames := engine.Config{Width: 1920, Height: 1080, Settings: settings.Campaign()}, 32
	bench := benchmarks.Options{Duration: 20 * time.Second, Setup: benchmarks.Setup{Progress: os.Stderr}}
	if len(devices) > 0 && devices[0].Kind == "cpu" {
		picture.Width, picture.Height, frames = 960, 540, 8
		bench.Config.Settings = settings.Campaign()
		if err := bench.Config.Settings.Set("quality", "low"); err != nil {
			return err
		}
	}
	var showcase sceneFlags
	world, err := showcase.load(nil)
	if err != nil {
		return err
	}
	camera, err := showcase.pickCamera(world, 16.0/9)
	if err != nil {
		return err
	}

	fmt.Fprintf(os.Stderr, "Drawing %s at %dx%d\n", world.Name, picture.Width, picture.Height)
	sdr, hdr10 := filepath.Join(tourFolder, "showcase.png"), filepath.Join(tourFolder, "showcase.pq.png")
	if err := photograph(world, camera, picture, frames, sdr, hdr10); err != nil {
		return err
	}
	ctx, stop := untilInterrupt()
	defer stop()
	err = benchmarks.Run(ctx, world, tourFolder, os.Stdout, bench)
	fmt.Printf("Pictures: %s in SDR, and %s in HDR10\n", sdr, hdr10)
	return err
}

// photograph draws a still at full width, and writes it in the format of each path.
func photograph(world *scene.Scene, camera scene.Camera, config engine.Config, frames int, paths ...string) (err error) {
	config.Settings.BudgetMS = 0
	for _, path := range paths {
		config.Outputs |= outputFor(path)
	}
	r, err := engine.New(config)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, r.Close()) }()
	for range frames {
		if _, err := r.Render(world, camera, frameStep); err != nil {
			return err
		}
	}
	for _, path := range paths {
		if err := capture(r, path, config.Settings.PeakNits); err != nil {
			return err
		}
	}
	return nil
}
