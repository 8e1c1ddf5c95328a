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
			devices, err := devicesOnDisplay()
			if err != nil {
				return err
			}
			if asJSON {
				return writeJSON(os.Stdout, devices)
			}
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "DEVICE\tKIND\tVULKAN\tDRIVER\tMEMORY\tKEEL\tHDR")
			for _, d := range devices {
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d MiB\t%s\t%s\n", d.Name, d.Kind, d.Vulkan, d.Driver, d.MemoryBytes>>20, verdict(d), hdrVerdict(d))
			}
			return table.Flush()
		},
	}
	c.Flags().BoolVar(&asJSON, "json", false, "print an array of objects")
	return c
}

// devicesWithout lists the devices where there is no window, for the given reason.
func devicesWithout(reason string) ([]engine.Device, error) {
	devices, err := engine.Devices()
	for i := range devices {
		devices[i].NoHDR = reason
	}
	return devices, err
}

func hdrVerdict(d engine.Device) string {
	if d.NoHDR != "" {
		return "no: " + d.NoHDR
	}
	return "yes"
}

func verdict(d engine.Device) string {
	switch {
	case d.Advice != "":
		return "does not run: it lacks " + d.Lacks + "; " + d.Advice
	case d.Lacks != "":
		return "does not run: it lacks " + d.Lacks
	case d.AsyncCompute:
		return "runs, with async compute"
	}
	return "runs, on one queue"
}
