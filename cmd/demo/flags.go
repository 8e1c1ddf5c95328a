package main

import (
	"cmp"
	"context"
	"log/slog"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/app/cli"
	"github.com/keel/keel/internal/app/lightflags"
	"github.com/keel/keel/internal/app/scenes"
)

// rendererFlags choose what a renderer does.
type rendererFlags struct {
	budgetFlags
	settings          lightflags.Settings
	size              string
	view, lut, device string
	validate          bool
	deviceMemoryMiB   int
	trace             *engine.Trace
	tracePath         string
}

func (f *rendererFlags) register(c *cobra.Command) {
	f.budgetFlags.register(c)
	flags := c.Flags()
	flags.StringVar(&f.size, "size", "1280x720", "output size, as `WxH`")
	f.settings.Register(flags)
	flags.StringVar(&f.view, "view", "final", "what to show: "+strings.Join(engine.Views(), ", "))
	flags.StringVar(&f.lut, "lut", "", "grade the colours with a .cube `FILE`")
	flags.StringVar(&f.device, "device", "", "pick a GPU by a part of its `NAME`")
	flags.IntVar(&f.deviceMemoryMiB, "device-memory-mib", 0, "act as if the GPU had only `N` MiB of memory")
	flags.BoolVar(&f.validate, "validate", false, "turn on Vulkan validation, and fail on any message")
}

func (f *rendererFlags) given(flag string) bool { return f.command.Flags().Changed(flag) }

// config applies the preset, then the look of a stage, then the file, then each --set, then the budget. That of
// the preset or the stage counts only if paced is set.
func (f *rendererFlags) config(paced bool) (c engine.Config, err error) {
	c = engine.Config{View: f.view, Device: f.device, DeviceMemoryMiB: f.deviceMemoryMiB, Validate: f.validate, Trace: f.trace, Logger: slog.New(warningPrinter{})}
	if c.Width, c.Height, err = parseSize(f.size); err != nil {
		return c, err
	}
	if f.deviceMemoryMiB < 0 {
		return c, cli.Usagef("--device-memory-mib %d: want a number above 0", f.deviceMemoryMiB)
	}
	if !slices.Contains(engine.Views(), f.view) {
		return c, cli.Usagef("--view %s: there are %s", f.view, strings.Join(engine.Views(), ", "))
	}
	if c.Settings, err = f.settings.Start(); err != nil {
		return c, err
	}
	s := &c.Settings
	if path := f.command.Flags().Arg(0); scenes.IsStage(path) {
		look, err := stage.Options{}.LoadLook(context.Background(), path)
		if err != nil {
			return c, err
		}
		look.Apply(s)
		f.lut = cmp.Or(f.lut, look.LUT)
	}
	if !paced {
		s.BudgetMS = 0
	}
	budget, err := f.budgetMS()
	if err != nil {
		return c, err
	}
	if budget > 0 {
		s.Scale = 0 // A preset's fixed scale would leave the budget without effect.
	}
	if err := f.settings.Change(s); err != nil {
		return c, err
	}
	if budget > 0 {
		s.BudgetMS = float32(budget)
	}
	if err := s.Validate(); err != nil {
		return c, cli.Usagef("%w", err)
	}
	if f.lut != "" {
		c.Grade, err = hdr.LoadCube(f.lut)
	}
	return c, err
}

// budgetFlags give the frame time to hold.
type budgetFlags struct {
	command *cobra.Command
	fps, ms float64
}

func (f *budgetFlags) register(c *cobra.Command) {
	f.command = c
	c.Flags().Float64Var(&f.fps, "fps", 0, "the frame rate to hold")
	c.Flags().Float64Var(&f.ms, "budget-ms", 0, "the frame time to hold")
	c.MarkFlagsMutuallyExclusive("fps", "budget-ms")
}

// budgetMS returns 0 if neither flag was given.
func (f *budgetFlags) budgetMS() (float64, error) {
	for name, value := range map[string]float64{"fps": f.fps, "budget-ms": f.ms} {
		if f.command.Flags().Changed(name) && !(value > 0 && value < math.Inf(1)) {
			return 0, cli.Usagef("--%s %v: want a number above 0", name, value)
		}
	}
	if f.fps > 0 {
		return 1000 / f.fps, nil
	}
	return f.ms, nil
}

func parseSize(text string) (width, height int, err error) {
	w, h, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(text), "×", "x"), "x")
	width, errW := strconv.Atoi(w)
	height, errH := strconv.Atoi(h)
	if errW != nil || errH != nil || width < 1 || height < 1 {
		return 0, 0, cli.Usagef("--size %s: want a width and a height of at least 1, such as 1920x1080", text)
	}
	return width, height, nil
}
