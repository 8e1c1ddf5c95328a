// Command demo draws scenes with Keel, and measures it.
package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keel/keel/internal/app/lightflags"
)

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(30) // Only loading makes garbage, so collecting it early costs no frame.
	}
	cobra.MousetrapHelpText = "" // On Windows, a double click opens the window. Cobra would refuse it.
	os.Exit(run(os.Args[1:]))
}

// usageError is an error in the command line, as opposed to one in what it names.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// lineBreak leaves other spaces alone, since an error may end in a command to paste.
var lineBreak = regexp.MustCompile(`\s*[\r\n]\s*`)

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
		SilenceErrors: true, SilenceUsage: true,
	}
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(view, renderCommand(), benchCommand(), compareCommand(), settingsCommand(), replayCommand(), graphCommand(), devicesCommand())
	return root
}

// run returns the exit status: 0 for success, 2 for a wrong call, and 1 for any other failure.
func run(args []string) int {
	root := rootCommand()
	root.SetArgs(args)
	refuseRepeats(root)
	understood := false // Cobra's own errors all come before a command runs.
	root.PersistentPreRunE = func(c *cobra.Command, _ []string) error {
		err := c.ValidateRequiredFlags()
		if err == nil {
			err = c.ValidateFlagGroups()
		}
		understood = err == nil
		return err
	}

	err := root.Execute()
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "demo:", lineBreak.ReplaceAllString(strings.TrimSpace(err.Error()), " "))
	if !understood || errors.As(err, &usageError{}) || errors.As(err, &lightflags.UsageError{}) {
		return 2
	}
	return 1
}
