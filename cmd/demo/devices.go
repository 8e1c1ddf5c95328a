package main

import (
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/keel/keel/engine"
)

func devicesCommand() *cobra.Command {
	var asJSON bool
	c := &cobra.Command{
		Use:   "devices",
		Short: "List the GPUs, best first",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			devices, err := engine.Devices()
			if err != nil {
				return err
			}
			if asJSON {
				return writeJSON(os.Stdout, devices)
			}
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "DEVICE\tKIND\tVULKAN\tDRIVER\tMEMORY\tKEEL")
			for _, d := range devices {
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d MiB\t%s\n", d.Name, d.Kind, d.Vulkan, d.Driver, d.MemoryBytes>>20, verdict(d))
			}
			return table.Flush()
		},
	}
	c.Flags().BoolVar(&asJSON, "json", false, "print an array of objects")
	return c
}

func verdict(d engine.Device) string {
	switch {
	case d.Lacks != "":
		return "does not run: it lacks " + d.Lacks
	case d.AsyncCompute:
		return "runs, with async compute"
	}
	return "runs, on one queue"
}
