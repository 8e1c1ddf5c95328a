package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keel/keel/cmd/demo/internal/hdrpage"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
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
	looks  []string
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
	c.Flags().StringArrayVar(&f.looks, "look", nil, "also show the frame with a settings `FILE` or a .cube applied over the other flags; may repeat")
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
	if err := f.checkOutputs(outputs, f.looks...); err != nil {
		return err
	}
	if _, err := f.readLooks(config); err != nil { // To fail before the scene is loaded.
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
	camera, err := f.scene.pickCamera(loaded, aspect)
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
	looks, err := f.readLooks(config)
	if err != nil {
		return err
	}
	frame, err := drawComparison(loaded.World, camera, config, f.frames, looks...)
	if err != nil {
		return err
	}
	return writeComparison(frame, f.out)
}

// readLooks returns the look of a configuration, and then what each --look makes of it.
func (f *compareFlags) readLooks(config engine.Config) (looks []hdrpage.Look, err error) {
	base := baseLook(config)
	base.GradeName = filepath.Base(f.lut)
	looks = append(looks, base)
	for _, path := range f.looks {
		look := base
		look.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		if strings.EqualFold(filepath.Ext(path), ".cube") {
			look.GradeName = filepath.Base(path)
			look.Grade, err = hdr.LoadCube(path)
		} else {
			err = look.Settings.Load(path)
		}
		if err != nil {
			return nil, err
		}
		looks = append(looks, look)
	}
	return looks, nil
}

func baseLook(config engine.Config) hdrpage.Look {
	return hdrpage.Look{Name: "Base", Settings: config.Settings, Grade: config.Grade}
}

// drawComparison draws a still in each look, with nothing over it. Zero frames settle it.
func drawComparison(world *scene.Scene, camera scene.Camera, config engine.Config, frames int, looks ...hdrpage.Look) (_ *hdrpage.Frame, err error) {
	for i := range looks {
		s := &looks[i].Settings
		s.Preview, s.Scopes, s.HUD, s.BudgetMS = settings.NoPreview, false, false, config.Settings.BudgetMS
	}
	config.Outputs, config.Settings = engine.SDR|engine.HDR10, looks[0].Settings
	r, err := engine.New(config)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, r.Close()) }()
	if err := playback.AwaitShaders(r, world); err != nil {
		return nil, err
	}
	for i := range looks {
		look := &looks[i]
		if err := cmp.Or(r.SetSettings(look.Settings), r.SetGrade(look.Grade)); err != nil {
			return nil, err
		}
		err := playback.Still(r, frames, func(frame int) error {
			camera.Cut = i > 0 && frame == 0 // So that no look keeps the exposure or the history of the last.
			_, err := r.Render(world, camera, frameStep)
			return err
		})
		if err != nil {
			return nil, err
		}
		if look.SDR, err = r.SDR(); err != nil {
			return nil, err
		}
		if look.HDR10, err = r.HDR10(); err != nil {
			return nil, err
		}
	}
	return &hdrpage.Frame{Scene: world.Name, Device: r.Device().Name, Looks: looks}, nil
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
