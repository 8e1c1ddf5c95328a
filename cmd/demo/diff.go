package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/keel/keel/benchmarks"
	"github.com/keel/keel/internal/app/cli"
)

// gateFlags are the limits that a run is held to.
type gateFlags struct{ flags *pflag.FlagSet }

func (f *gateFlags) register(c *cobra.Command) {
	f.flags = c.Flags()
	f.flags.Float64("max-missed", 0, "fail if more than this `PERCENT` of frames miss the budget")
	f.flags.Float64("min-mean-scale", 0, "fail if the mean share of the full width is under this `SCALE`")
	f.flags.Float64("max-regression", 0, "fail if GPU time at scale 1, in total or of a pass, CPU time or memory is this `PERCENT` over the baseline's")
	f.flags.Float64("max-cpu-regression", 0, "another `PERCENT` for CPU time")
	f.flags.Float64("max-memory-regression", 0, "another `PERCENT` for memory")
}

// limits has only those that were given.
func (f *gateFlags) limits() benchmarks.DiffOptions {
	limit := func(name string) *float64 {
		if value, err := f.flags.GetFloat64(name); err == nil && f.flags.Changed(name) {
			return &value
		}
		return nil
	}
	return benchmarks.DiffOptions{
		MaxMissed: limit("max-missed"), MinMeanScale: limit("min-mean-scale"),
		MaxRegression: limit("max-regression"), MaxCPURegression: limit("max-cpu-regression"), MaxMemoryRegression: limit("max-memory-regression"),
	}
}

const gateStatuses = "The exit status is 1 if a limit is passed, 2 if the baseline is of other work, and 3 if it is too noisy to tell."

// withGateStatus keeps a gate that could not decide from passing for one that failed.
func withGateStatus(err error) error {
	switch {
	case errors.Is(err, benchmarks.ErrTooNoisy):
		return cli.Undecided(err)
	case errors.Is(err, benchmarks.ErrIncomparable):
		return cli.Usagef("%w", err)
	}
	return err
}

func diffCommand() *cobra.Command {
	var gate gateFlags
	var out string
	c := &cobra.Command{
		Use:   "diff BASELINE.json REPORT.json --out DIR",
		Short: "Compare the reports of two benchmarks, with no GPU",
		Args:  cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			o := gate.limits()
			if out == "" {
				return cli.Usagef("--out: want the name of a folder")
			}
			if err := o.Validate(); err != nil {
				return cli.Usagef("%w", err)
			}
			return withGateStatus(benchmarks.Diff(args[0], args[1], out, os.Stdout, o))
		},
	}
	c.Long = c.Short + ".\n\n" + gateStatuses
	gate.register(c)
	c.Flags().StringVar(&out, "out", "", "write report.html and report.md into `DIR`")
	c.MarkFlagsOneRequired("out")
	return c
}
