package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/keel/keel/benchmarks"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/app/cli"
	"github.com/keel/keel/internal/base/outputfile"
	"github.com/keel/keel/scene"
)

// workloadFlags are shared by the commands that measure a workload through a scene.
type workloadFlags struct {
	rendererFlags
	scene  sceneFlags
	repeat int
}

func (f *workloadFlags) register(c *cobra.Command) {
	f.rendererFlags.register(c)
	f.scene.register(c)
	size := c.Flags().Lookup("size")
	size.DefValue, size.Usage = "", "output size, as `WxH` (default: one that suits the device)"
	c.Flags().IntVar(&f.repeat, "repeat", 0, "measure each cost `N` times (default: a few)")
}

func (f *workloadFlags) setup() (s benchmarks.Setup, err error) {
	if f.given("repeat") && f.repeat < 1 {
		return s, cli.Usagef("--repeat %d: want at least 1", f.repeat)
	}
	s = benchmarks.Setup{Repeat: f.repeat, Progress: os.Stderr}
	s.Config, err = f.config(true)
	if !f.given("size") {
		s.Config.Width, s.Config.Height = 0, 0
	}
	return s, err
}

// load reads the scene, and gives the setup what plays in it, and its starting view.
func (f *workloadFlags) load(args []string, s *benchmarks.Setup) (*scene.Scene, error) {
	loaded, err := f.scene.load(args)
	if err != nil {
		return nil, err
	}
	if f.scene.addedDaylight {
		fmt.Fprintln(os.Stderr, "The scene has no light of its own, so a sun and a sky are made up.")
	}
	world := loaded.World
	s.Follow = loaded.Follow
	if s.Sequence, s.Characters, s.Storm, s.Nightfall = loaded.Sequence, loaded.Characters, loaded.Storm, loaded.Nightfall; f.scene.camera == "" {
		return world, nil
	}
	start, err := f.scene.pickCamera(loaded, float32(cmp.Or(s.Config.Width, 16))/float32(cmp.Or(s.Config.Height, 9)))
	s.Start = &start
	return world, err
}

type benchFlags struct {
	workloadFlags
	gate          gateFlags
	out, baseline string
	frames        int
	stress        bool
}

func benchCommand() *cobra.Command {
	var f benchFlags
	c := &cobra.Command{
		Use:   "bench [SCENE] --out DIR",
		Short: "Play a scene's sequence or fly through it, and report whether the frame rate held",
		Args:  cobra.MaximumNArgs(1),
		RunE:  func(_ *cobra.Command, args []string) error { return f.bench(args) },
	}
	c.Long = c.Short + ".\n\n" + gateStatuses
	f.register(c)
	f.registerTrace(c)
	f.gate.register(c)
	flags := c.Flags()
	flags.StringVar(&f.out, "out", "", "write report.html, report.md, report.json and frames.csv into `DIR`")
	flags.IntVar(&f.frames, "frames", 0, "measure `N` frames (default: the sequence's or 3000, or as fit in about a minute)")
	flags.BoolVar(&f.stress, "stress", false, "pick the size and the lights at which calm frames use 80% of the budget")
	flags.StringVar(&f.baseline, "baseline", "", "repeat the workload of a report.json `FILE`, and compare; other flags override it")
	c.MarkFlagsOneRequired("out")
	return c
}

func (f *benchFlags) bench(args []string) error {
	o, err := f.options(args)
	if err != nil {
		return err
	}
	if o.Source.Scene != "" {
		args = []string{o.Source.Scene}
	}
	outputs := outputfile.Report(f.out)
	if err := f.checkOutputs(outputs, f.baseline); err != nil {
		return err
	}
	world, err := f.load(args, &o.Setup)
	if err != nil {
		return err
	}
	if err := f.checkOutputs(outputs, world.Files...); err != nil {
		return err
	}
	ctx, stop := cli.UntilInterrupt()
	defer stop()
	return withGateStatus(benchmarks.Run(ctx, world, f.out, os.Stdout, o))
}

func (f *benchFlags) options(args []string) (o benchmarks.Options, err error) {
	switch {
	case f.out == "":
		return o, cli.Usagef("--out: want the name of a folder")
	case f.given("frames") && f.frames < 1:
		return o, cli.Usagef("--frames %d: want at least 1", f.frames)
	}
	limits := f.gate.limits()
	o = benchmarks.Options{
		Frames: f.frames, Stress: f.stress, MaxMissed: limits.MaxMissed, MinMeanScale: limits.MinMeanScale,
		MaxRegression: limits.MaxRegression, MaxCPURegression: limits.MaxCPURegression, MaxMemoryRegression: limits.MaxMemoryRegression,
	}
	if o.Setup, err = f.setup(); err != nil {
		return o, err
	}
	if f.given("baseline") {
		if err := f.inherit(&o); err != nil {
			return o, err
		}
	}
	o.Source.Variant, o.Source.Camera, o.Source.NoCameraCuts, o.Source.LUT = f.scene.variant, f.scene.camera, f.scene.noCameraCuts, f.lut
	o.Source.Env, o.Source.Sun, o.Source.Lighting = f.scene.lights.Env, f.scene.lights.Sun, f.scene.lighting
	if len(args) > 0 {
		o.Source.Scene = args[0]
	}
	if err := o.Validate(); err != nil {
		return o, cli.Usagef("%w", err)
	}
	return o, nil
}

// inherit takes from the baseline whatever the command line does not give.
func (f *benchFlags) inherit(o *benchmarks.Options) error {
	b, err := benchmarks.LoadBaseline(f.baseline)
	if err != nil {
		return err
	}
	o.Baseline, o.Source.Scene, o.Frames = b, b.Source.Scene, cmp.Or(o.Frames, b.Frames)
	inherit := func(flag string, into *string, value string) {
		if !f.given(flag) {
			*into = value
		}
	}
	inherit("camera", &f.scene.camera, b.Source.Camera)
	inherit("env", &f.scene.lights.Env, b.Source.Env)
	inherit("sun", &f.scene.lights.Sun, b.Source.Sun)
	inherit("lighting", &f.scene.lighting, b.Source.Lighting)
	inherit("variant", &f.scene.variant, b.Source.Variant)
	inherit("view", &o.Config.View, b.Config.View)
	if !f.given("lut") && b.Source.LUT != "" {
		f.lut = b.Source.LUT
		if o.Config.Grade, err = hdr.LoadCube(f.lut); err != nil {
			return err
		}
	}
	if !f.given("device-memory-mib") {
		o.Config.DeviceMemoryMiB = b.Config.DeviceMemoryMiB
	}
	if !f.given("no-camera-cuts") {
		f.scene.noCameraCuts = b.Source.NoCameraCuts
	}
	if !f.given("size") && !f.stress {
		o.Config.Width, o.Config.Height = b.Config.Width, b.Config.Height
	}
	if f.given("preset") {
		return nil
	}

	s := b.Config.Settings
	if err := f.settings.Change(&s); err != nil {
		return err
	}
	if f.given("fps") || f.given("budget-ms") {
		s.BudgetMS = o.Config.Settings.BudgetMS
	}
	o.Config.Settings = s
	return nil
}
