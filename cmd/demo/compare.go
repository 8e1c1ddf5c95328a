package main

import (
	"cmp"
	"fmt"
	"image"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/keel/keel/cmd/demo/internal/hdrpage"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/cli"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/base/atomicfile"
	"github.com/keel/keel/internal/base/outputfile"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

type compareFlags struct {
	rendererFlags
	scene  sceneFlags
	out    string
	frames int
}

func compareCommand() *cobra.Command {
	var f compareFlags
	c := &cobra.Command{
		Use:   "compare [SCENE] --out DIR",
		Short: "Write a page that shows HDR beside LDR",
		Args:  cobra.MaximumNArgs(1),
		RunE:  func(_ *cobra.Command, args []string) error { return f.compare(args) },
	}
	f.register(c)
	f.scene.register(c)
	c.Flags().StringVar(&f.out, "out", "", "write index.html into a `DIR`")
	c.Flags().IntVar(&f.frames, "frames", 16, "frames drawn before the capture; without it, a still goes on until it has settled")
	c.MarkFlagsOneRequired("out")
	return c
}

func (f *compareFlags) compare(args []string) error {
	config, err := f.config(false)
	switch {
	case err != nil:
		return err
	case f.out == "":
		return cli.Usagef("--out: want the name of a folder")
	case f.frames < 1:
		return cli.Usagef("--frames %d: want at least 1", f.frames)
	case f.view != "final":
		return cli.Usagef("--view %s: compare shows the final image; render shows the others", f.view)
	}
	outputs := []outputfile.Output{comparisonPage(f.out)}
	if err := f.checkOutputs(outputs); err != nil {
		return err
	}
	loaded, err := f.scene.load(args)
	if err != nil {
		return err
	}
	if err := f.checkOutputs(outputs, loaded.World.Files...); err != nil {
		return err
	}
	aspect := float32(config.Width) / float32(config.Height)
	camera, err := f.scene.pickCamera(loaded.World, aspect)
	if err != nil {
		return err
	}
	director, err := playback.NewDirector(loaded)
	if err != nil {
		return err
	}
	camera = f.scene.frameCamera(loaded, director.Cue(f.scene.start()).Camera, camera, aspect)
	camera.Cut, config.Settings = false, director.Settings(config.Settings)
	if err := director.Stage(nil, camera, &config.Settings); err != nil {
		return err
	}
	if !f.given("frames") {
		f.frames = 0
	}
	frame, err := drawComparison(loaded.World, camera, config, f.frames)
	if err != nil {
		return err
	}
	frame.GradeName = filepath.Base(f.lut)
	return writeComparison(frame, f.out)
}

// drawComparison draws a still in each form that the page shows, with nothing over it. Zero frames settle it.
func drawComparison(world *scene.Scene, camera scene.Camera, config engine.Config, frames int) (_ *hdrpage.Frame, err error) {
	s := &config.Settings
	config.Outputs, s.Preview, s.Scopes, s.HUD = engine.SDR|engine.HDR10, settings.NoPreview, false, false
	r, err := engine.New(config)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, r.Close()) }()
	if err := playback.AwaitShaders(r, world); err != nil {
		return nil, err
	}
	draw := func(preview settings.Preview, frames int) (*image.RGBA, error) {
		s.Preview = preview
		if err := r.SetSettings(*s); err != nil {
			return nil, err
		}
		err := playback.Still(r, frames, func(int) error {
			_, err := r.Render(world, camera, frameStep)
			return err
		})
		if err != nil {
			return nil, err
		}
		return r.SDR()
	}

	f := &hdrpage.Frame{Scene: world.Name, Device: r.Device().Name, PaperWhiteNits: s.PaperWhiteNits, PeakNits: s.PeakNits, Grade: config.Grade}
	if f.ToneMap, err = s.Get("tonemap"); err != nil {
		return nil, err
	}
	if f.SDR, err = draw(settings.NoPreview, frames); err != nil {
		return nil, err
	}
	if f.HDR10, err = r.HDR10(); err != nil {
		return nil, err
	}
	if f.FalseColor, err = draw(settings.FalseColorPreview, 1); err != nil {
		return nil, err
	}
	f.Warnings, err = draw(settings.WarningsPreview, 1)
	return f, err
}

func comparisonPage(folder string) outputfile.Output {
	return outputfile.Output{Path: filepath.Join(folder, "index.html"), Kind: outputfile.ComparisonPage}
}

func writeComparison(frame *hdrpage.Frame, folder string) error {
	path := comparisonPage(folder).Path
	if err := atomicfile.Write(path, frame.Write); err != nil {
		return err
	}
	fmt.Println("HDR beside LDR:", path)
	return nil
}
