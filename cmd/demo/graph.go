package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/base/atomicfile"
	"github.com/keel/keel/internal/base/outputfile"
)

func graphCommand() *cobra.Command {
	var f rendererFlags
	var out string
	c := &cobra.Command{
		Use:   "graph",
		Short: "Draw the compiled frame as SVG",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			config, err := f.config(false)
			if err != nil {
				return err
			}
			if err := f.checkOutputs([]outputfile.Output{{Path: out, Kind: outputfile.SVG}}); err != nil {
				return err
			}
			r, err := engine.New(config)
			if err != nil {
				return err
			}
			svg, err := r.Diagram()
			if err := cmp.Or(err, r.Close()); err != nil {
				return err
			}
			if out != "" {
				return atomicfile.WriteBytes(out, svg)
			}
			_, err = os.Stdout.Write(svg)
			return err
		},
	}
	f.register(c)
	c.Flags().StringVar(&out, "out", "", "write to a `FILE` instead of standard output")
	return c
}
