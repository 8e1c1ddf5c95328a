// Command cook does Keel's offline work.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/keel/keel/internal/app/cli"
)

//go:generate go test -run TestTheManualListsTheFlags -update-manual

func main() { os.Exit(cli.Run(rootCommand())) }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "cook KIND INPUT --out DIR",
		Short: "Do Keel's offline work",
		Long: "Do Keel's offline work.\n\n" +
			"INPUT is a file, or a folder of them. Only what changed is cooked, and nothing in DIR is\n" +
			"replaced until all has succeeded.",
		RunE: func(*cobra.Command, []string) error {
			return cli.Usagef("say what to cook: cook KIND INPUT --out DIR; cook --help lists the kinds")
		},
	}
	for _, k := range kinds {
		root.AddCommand(command(k.name, k.short, k))
	}
	root.AddCommand(command("all", "Cook every kind", kinds...))
	return root
}
