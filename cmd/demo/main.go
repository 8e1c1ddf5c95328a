// Command demo draws scenes with Keel, and measures it.
package main

import (
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/keel/keel/internal/app/cli"
)

//go:generate go test -run TestTheManualListsTheFlags -update-manual

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(30) // Only loading makes garbage, so collecting it early costs no frame.
	}
	cobra.MousetrapHelpText = "" // On Windows, a double click opens the window. Cobra would refuse it.
	os.Exit(cli.Run(rootCommand()))
}

func rootCommand() *cobra.Command {
	view := viewCommand()
	root := &cobra.Command{
		Use:   "demo",
		Short: "Draw scenes with Keel, and measure it",
		Long: "Draw scenes with Keel, and measure it.\n\n" +
			"SCENE is a .gltf or .glb file, a .toml stage, or builtin:NAME. Without one, it is builtin:showcase.\n" +
			"With no command, demo shows that scene in a window. Where there is no display, it writes a\n" +
			"comparison of HDR with LDR and a short benchmark into ./" + tourFolder + ".",
		RunE: func(*cobra.Command, []string) error {
			if hasDisplay() {
				return view.RunE(view, nil)
			}
			return tour()
		},
	}
	root.AddCommand(view, studioCommand(), renderCommand(), benchCommand(), diffCommand(), compareCommand(), settingsCommand(), replayCommand(), graphCommand(), devicesCommand())
	refuseRepeats(root)
	return root
}
