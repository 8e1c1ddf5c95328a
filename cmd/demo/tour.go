package main

import (
	"fmt"
	"os"
	"time"

	"github.com/keel/keel/benchmarks"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/cli"
	"github.com/keel/keel/internal/app/scenes"
	"github.com/keel/keel/internal/base/outputfile"
	"github.com/keel/keel/settings"
)

const tourFolder = "out"

// tour is what demo does with no arguments: it compares the showcase in HDR and LDR, and runs a
// short benchmark of it.
func tour() error {
	if err := outputfile.Check(append(outputfile.Report(tourFolder), comparisonPage(tourFolder)), nil); err != nil {
		return err
	}
	devices, err := engine.Devices()
	if err != nil {
		return err
	}
	picture, frames := engine.Config{Width: 1920, Height: 1080, Settings: settings.Campaign()}, 32
	bench := benchmarks.Options{Duration: 20 * time.Second, Setup: benchmarks.Setup{Progress: os.Stderr}}
	onCPU := len(devices) > 0 && devices[0].Kind == "cpu"
	if onCPU {
		fmt.Fprintln(os.Stderr, "There is no GPU, so the CPU draws. The first picture takes a minute or two.")
		picture.Width, picture.Height, frames = 640, 360, 6
		picture.Settings.GIQuality = settings.Low
		bench.Config = engine.Config{Width: 160, Height: 90, Settings: settings.Campaign()}
		if err := bench.Config.Settings.Set("quality", "low"); err != nil {
			return err
		}
		// Compiling takes most of the time there, so the tour does without the shaders that it can spare.
		picture.Settings.TileClasses, bench.Config.Settings.TileClasses = false, false
		picture.Settings.TracedShadows, bench.Config.Settings.TracedShadows = false, false
	}
	var showcase sceneFlags
	loaded, err := showcase.load(nil)
	if err != nil {
		return err
	}
	world := loaded.World
	if onCPU {
		scenes.ShrinkLamps(world)
	}
	bench.Storm, bench.Nightfall = loaded.Storm, loaded.Nightfall
	camera, err := showcase.pickCamera(loaded, 16.0/9)
	if err != nil {
		return err
	}

	fmt.Fprintf(os.Stderr, "Drawing %s at %dx%d\n", world.Name, picture.Width, picture.Height)
	picture.Settings.BudgetMS = 0
	frame, err := drawComparison(world, camera, picture, frames, baseLook(picture))
	if err != nil {
		return err
	}
	if err := writeComparison(frame, tourFolder); err != nil {
		return err
	}
	ctx, stop := cli.UntilInterrupt()
	defer stop()
	return benchmarks.Run(ctx, world, tourFolder, os.Stdout, bench)
}
