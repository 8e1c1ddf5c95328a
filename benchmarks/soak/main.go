// Soak draws many frames with random settings, sizes, viewports, cuts and changes of scene, and fails on any
// error, NaN or growth of memory; see docs/internals/testing.md.
//
//	go run ./benchmarks/soak --gltf Sponza.gltf
package main

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/settings"
)

type options struct {
	frames, validated int
	rounds, changes   int
	checkEvery        int
	memoryMiB         int
	seed              uint64
	builtins, models  []string
	size, device      string
	verbose           bool

	largest image.Point
}

func main() {
	if err := command().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

func command() *cobra.Command {
	var o options
	c := &cobra.Command{
		Use: "soak", Short: "Draws at random for a long time, and fails on any error, NaN or growth", Args: cobra.NoArgs, SilenceErrors: true, SilenceUsage: true,
		RunE: func(c *cobra.Command, _ []string) error { return o.run(c.OutOrStdout()) },
	}
	f := c.Flags()
	f.IntVar(&o.frames, "frames", 100_000, "frames in all")
	f.IntVar(&o.validated, "validate", 5000, "how many of them, at the start, run with validation")
	f.Uint64Var(&o.seed, "seed", 1, "picks the sequence of changes")
	f.StringSliceVar(&o.builtins, "builtin", []string{"showcase:50", "hair", "fluids", "occlusion", "city:5000:50", "room", "valley:2000"}, "the built-in scenes")
	f.StringArrayVar(&o.models, "gltf", nil, "a model to draw too; may repeat")
	f.IntVar(&o.rounds, "rounds", 3, "visits to each scene in each of the two laps")
	f.IntVar(&o.changes, "changes", 12, "changes of settings in a visit")
	f.IntVar(&o.checkEvery, "check-every", 25, "frames between checks for NaN; the first and last after a change are checked too")
	f.StringVar(&o.size, "size", "640x360", "the largest output")
	f.IntVar(&o.memoryMiB, "device-memory-mib", 0, "act as a device with only so much memory; a change that then finds none is counted, and the scene is unloaded")
	f.StringVar(&o.device, "device", "", "a part of the GPU's name")
	f.BoolVar(&o.verbose, "verbose", false, "print each change")
	return c
}

func (o *options) check() error {
	_, err := fmt.Sscanf(o.size, "%dx%d", &o.largest.X, &o.largest.Y)
	switch {
	case err != nil || min(o.largest.X, o.largest.Y) < 1:
		return fmt.Errorf("--size %q is not like 640x360", o.size)
	case min(o.frames, o.rounds, o.changes, o.checkEvery) < 1 || o.validated < 0:
		return errors.New("--frames, --rounds, --changes and --check-every must be at least 1, and --validate at least 0")
	case len(o.builtins)+len(o.models) == 0:
		return errors.New("there is no scene to draw")
	}
	return nil
}

func (o *options) run(out io.Writer) error {
	if err := o.check(); err != nil {
		return err
	}
	s := &soak{options: o, out: out, start: time.Now()}
	if err := s.openScenes(); err != nil {
		return err
	}
	validated := min(o.validated, o.frames)
	if err := s.withRenderer(true, validated, s.validatedRound); err != nil {
		return err
	}
	frames := o.frames - validated
	validated = s.drawn
	if err := s.withRenderer(false, frames, s.twoLaps); err != nil {
		return err
	}
	fmt.Fprintf(out, "passed: %d frames, %d of them validated and %d checked for NaN; %d changes, %d cuts and %d visits to a scene in %.0f s\n",
		s.drawn, validated, s.checked, s.episodes, s.cuts, s.visits, time.Since(s.start).Seconds())
	fmt.Fprintln(out, "of the frames,", s.coverage)
	if s.refused > 0 {
		fmt.Fprintln(out, s.refused, "changes found no memory")
	}
	return nil
}

// withRenderer has a new renderer play so many frames. Closing it reports what validation finds leaked.
func (s *soak) withRenderer(validate bool, frames int, play func(frames int) error) (err error) {
	if frames == 0 {
		return nil
	}
	config := engine.Config{Width: 1, Height: 1, Settings: settings.Classic(), Outputs: outputs, Device: s.device, Validate: validate, DeviceMemoryMiB: s.memoryMiB}
	if s.renderer, err = engine.New(config); err != nil {
		return err
	}
	fmt.Fprintf(s.out, "%s, seed %d, %d frames, validation %v\n", s.renderer.Device().Name, s.seed, frames, validate)
	return cmp.Or(play(frames), s.renderer.Close())
}
