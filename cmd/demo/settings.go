package main

import (
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/keel/keel/benchmarks"
	"github.com/keel/keel/internal/app/cli"
	"github.com/keel/keel/internal/app/settingcost"
	"github.com/keel/keel/settings"
)

type settingsFlags struct {
	workloadFlags
	measure, asJSON bool
	only            []string
}

func settingsCommand() *cobra.Command {
	var f settingsFlags
	c := &cobra.Command{
		Use:   "settings [--measure [SCENE]]",
		Short: "List the settings with their costs on a reference GPU, or measure them on yours",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			if f.measure {
				return f.measureCosts(args)
			}
			if len(args) > 0 || c.Flags().NFlag() > 1 || c.Flags().NFlag() == 1 && !f.given("json") {
				return cli.Usagef("a scene, and any flag but --json, need --measure")
			}
			costs, err := settingcost.Recorded()
			if err != nil {
				return err
			}
			return listSettings(os.Stdout, costs, f.asJSON)
		},
	}
	f.register(c)
	c.Flags().BoolVar(&f.asJSON, "json", false, "print an array of objects")
	c.Flags().BoolVar(&f.measure, "measure", false, "measure each setting's GPU, CPU and memory cost on this device")
	c.Flags().StringSliceVar(&f.only, "only", nil, "measure only the settings of these `NAMES`, separated by commas")
	return c
}

// listedSetting is an element of the listing's JSON.
type listedSetting struct {
	settings.Info
	Cost settingcost.Cost `json:"cost,omitzero"`
}

func listSettings(w io.Writer, costs map[string]settingcost.Cost, asJSON bool) error {
	var list []listedSetting
	for _, s := range settings.All() {
		list = append(list, listedSetting{s, costs[s.Name]})
	}
	if asJSON {
		return writeJSON(w, list)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SETTING\tDEFAULT\tRANGE\tCOST OF\tGPU, MS\tCPU, MS\tMEMORY, MIB\tMEANING")
	var measured settingcost.Cost
	for _, s := range list {
		cost := "-\t-\t-\t-"
		if c := s.Cost; c.Name != "" {
			cost, measured = fmt.Sprintf("%s to %s\t%s\t%s\t%s", c.Cheapest, c.Costliest, c.GPUMS, c.CPUMS, c.MemoryMiB()), c
		} else if s.Cheapest != "" {
			cost = fmt.Sprintf("%s to %s\tnot measured\t-\t-", s.Cheapest, s.Costliest)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", s.Name, s.Default, s.Range, cost, s.Help)
	}
	if measured.Name != "" {
		fmt.Fprintf(table, "\nCosts were recorded on %s, in built-in scenes that --json names.\n", measured.Machine())
		fmt.Fprintln(table, settingcost.Legend(measured.Repeats), "--measure gives them for your device and scene.")
	}
	return table.Flush()
}

func (f *settingsFlags) measureCosts(args []string) (err error) {
	o := benchmarks.SettingsOptions{Only: f.only, JSON: f.asJSON}
	if o.Setup, err = f.setup(); err != nil {
		return err
	}
	if err := o.Validate(); err != nil {
		return cli.Usagef("%w", err)
	}
	world, err := f.load(args, &o.Setup)
	if err != nil {
		return err
	}
	ctx, stop := cli.UntilInterrupt()
	defer stop()
	return benchmarks.MeasureSettings(ctx, world, os.Stdout, o)
}
