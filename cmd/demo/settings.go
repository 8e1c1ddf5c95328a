package main

import (
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/keel/keel/benchmarks"
	"github.com/keel/keel/settings"
)

type settingsFlags struct {
	flightFlags
	measure, asJSON bool
	only            []string
}

func settingsCommand() *cobra.Command {
	var f settingsFlags
	c := &cobra.Command{
		Use:   "settings [--measure [SCENE]]",
		Short: "List the settings, or measure what each costs",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			if f.measure {
				return f.measureCosts(args)
			}
			if len(args) > 0 || c.Flags().NFlag() > 1 || c.Flags().NFlag() == 1 && !f.given("json") {
				return wrongCallf("a scene, and any flag but --json, need --measure")
			}
			return listSettings(f.asJSON)
		},
	}
	f.register(c)
	c.Flags().BoolVar(&f.asJSON, "json", false, "print an array of objects")
	c.Flags().BoolVar(&f.measure, "measure", false, "measure each setting's GPU, CPU and memory cost on this device")
	c.Flags().StringSliceVar(&f.only, "only", nil, "measure only the settings of these `NAMES`, separated by commas")
	return c
}

func listSettings(asJSON bool) error {
	if asJSON {
		return writeJSON(os.Stdout, settings.All())
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SETTING\tDEFAULT\tRANGE\tMEANING")
	for _, s := range settings.All() {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", s.Name, s.Default, s.Range, s.Help)
	}
	return table.Flush()
}

func (f *settingsFlags) measureCosts(args []string) (err error) {
	o := benchmarks.SettingsOptions{Only: f.only, JSON: f.asJSON}
	if o.Setup, err = f.setup(); err != nil {
		return err
	}
	if err := o.Validate(); err != nil {
		return wrongCall{err}
	}
	world, err := f.load(args, &o.Setup)
	if err != nil {
		return err
	}
	ctx, stop := untilInterrupt()
	defer stop()
	return benchmarks.MeasureSettings(ctx, world, os.Stdout, o)
}
