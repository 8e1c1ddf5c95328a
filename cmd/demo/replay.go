package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/keel/keel/benchmarks"
	"github.com/keel/keel/internal/app/cli"
)

func replayCommand() *cobra.Command {
	var budget budgetFlags
	var options benchmarks.ReplayOptions
	c := &cobra.Command{
		Use:   "replay TRACE.csv --fps N",
		Short: "Run the resolution controller over a recorded trace",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if options.BudgetMS, err = budget.budgetMS(); err != nil {
				return err
			}
			if err := options.Validate(); err != nil {
				return cli.Usagef("%w", err)
			}
			return benchmarks.Replay(os.Stdout, os.Stderr, args[0], options)
		},
	}
	budget.register(c)
	c.Flags().StringVar(&options.Controller, "controller", "keel", "keel, or a baseline: filament or unreal")
	c.MarkFlagsOneRequired("fps", "budget-ms")
	return c
}
