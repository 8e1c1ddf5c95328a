// Command cook does Keel's offline work.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/keel/keel/internal/app/lightflags"
)

func main() { os.Exit(run(os.Args[1:])) }

// usageError is an error in the command line, as opposed to one in what it names.
type usageError struct{ error }

var lineBreak = regexp.MustCompile(`\s*[\r\n]\s*`)

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "cook KIND INPUT --out DIR",
		Short: "Do Keel's offline work",
		Long: "Do Keel's offline work.\n\n" +
			"INPUT is a file, or a folder of them. Only what changed is cooked, and nothing in DIR is\n" +
			"replaced until all has succeeded.",
		RunE: func(*cobra.Command, []string) error {
			return usageError{errors.New("say what to cook: cook KIND INPUT --out DIR; cook --help lists the kinds")}
		},
		SilenceErrors: true, SilenceUsage: true,
	}
	root.CompletionOptions.DisableDefaultCmd = true
	for _, k := range kinds {
		root.AddCommand(command(k.name, k.short, k))
	}
	root.AddCommand(command("all", "Cook every kind", kinds...))
	return root
}

// run returns the exit status: 0 for success, 2 for a wrong call, and 1 for any other failure.
func run(args []string) int {
	root := rootCommand()
	root.SetArgs(args)
	understood := false // Cobra's own errors all come before a command runs.
	root.PersistentPreRunE = func(c *cobra.Command, _ []string) error {
		err := c.ValidateRequiredFlags()
		understood = err == nil
		return err
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted; the output is as it was")
	}
	fmt.Fprintln(os.Stderr, "cook:", lineBreak.ReplaceAllString(strings.TrimSpace(err.Error()), " "))
	if !understood || errors.As(err, &usageError{}) || errors.As(err, &lightflags.UsageError{}) {
		return 2
	}
	return 1
}
