// Peers times Keel on the work that Filament and Granite were timed on; see docs/performance.md.
//
//	go run ./benchmarks/peers --sponza Sponza.gltf --lights lights.txt --env sky.hdr
package main

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/keel/keel/engine"
)

type options struct {
	sponza, lights, env    string
	cases, sizes, settings []string
	frames, warm           int
	device, pictures       string
	brief                  bool
	filament               filament
}

func main() {
	if err := command().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "peers:", err)
		os.Exit(1)
	}
}

func command() *cobra.Command {
	var o options
	c := &cobra.Command{
		Use: "peers", Short: "Times Keel on the work that other renderers were timed on", Args: cobra.NoArgs, SilenceErrors: true, SilenceUsage: true,
		RunE: func(c *cobra.Command, _ []string) error { return o.run(c.OutOrStdout()) },
	}
	f := c.Flags()
	f.StringVar(&o.sponza, "sponza", "", "Crytek Sponza, as glTF")
	f.StringVar(&o.lights, "lights", "", "point lights, one to a line: x y z r g b radius")
	f.StringVar(&o.env, "env", "", "a panorama; without one the sky is white")
	f.StringSliceVar(&o.cases, "case", caseNames(), "the cases to run")
	f.StringSliceVar(&o.sizes, "size", []string{"1920x1080", "3840x2160"}, "the sizes to run them at")
	f.StringArrayVar(&o.settings, "set", nil, "NAME=VALUE, to change one of Keel's settings; may repeat")
	f.IntVar(&o.frames, "frames", 300, "frames that are timed")
	f.IntVar(&o.warm, "warm", 60, "frames before those")
	f.StringVar(&o.device, "device", "", "a part of the GPU's name")
	f.StringVar(&o.pictures, "pictures", "", "a folder in which to save each last frame")
	f.BoolVar(&o.brief, "brief", false, "leave out the passes, and the run with cached shadows")
	f.StringVar(&o.filament.program, "filament", "", "a harness that times Filament, to run beside Keel")
	f.StringArrayVar(&o.filament.arguments, "filament-arg", nil, "KEY=VALUE for that harness, such as data=DIR or backend=egl; may repeat")
	return c
}

func (o *options) run(out io.Writer) (err error) {
	if o.frames < 1 || o.warm < 1 {
		return fmt.Errorf("--frames and --warm are %d and %d, and must be at least 1", o.frames, o.warm)
	}
	sizes := make([]image.Point, len(o.sizes))
	for i, text := range o.sizes {
		if _, err := fmt.Sscanf(text, "%dx%d", &sizes[i].X, &sizes[i].Y); err != nil {
			return fmt.Errorf("--size %q is not like 1920x1080", text)
		}
	}
	for _, name := range o.cases {
		if !slices.Contains(caseNames(), name) {
			return fmt.Errorf("there is no case %q; there are %v", name, caseNames())
		}
	}
	bandwidth, err := measureBandwidth(o.device)
	if err != nil {
		return err
	}
	var r *engine.Renderer
	for _, c := range cases {
		if !slices.Contains(o.cases, c.name) {
			continue
		}
		w, err := o.prepare(c)
		if err != nil {
			return err
		}
		if r == nil {
			if r, err = engine.New(engine.Config{Width: sizes[0].X, Height: sizes[0].Y, Settings: w.settings, Device: o.device}); err != nil {
				return err
			}
			defer r.Close() //nolint:errcheck // Without validation, it has nothing to report.
			fmt.Fprintf(out, "%s, %s: writes %.0f GB/s\n", r.Device().Name, r.Device().Driver, bandwidth/1e9)
		}
		for _, size := range sizes {
			if err := cmp.Or(r.Resize(size.X, size.Y), o.compare(out, r, w, size, bandwidth)); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	return nil
}
