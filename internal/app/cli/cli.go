// Package cli is what Keel's commands have in common: their errors, exit statuses and interrupts.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

// UsageError is an error in the command line, as opposed to one in what it names.
type UsageError struct{ error }

func (e UsageError) Unwrap() error { return e.error }

// Usagef is [fmt.Errorf] for a [UsageError].
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// UndecidedError is that of a check which could neither pass nor fail.
type UndecidedError struct{ error }

func (e UndecidedError) Unwrap() error { return e.error }

// Undecided makes an error an [UndecidedError].
func Undecided(err error) error { return UndecidedError{err} }

// lineBreak leaves other spaces alone, since an error may end in a command to paste.
var lineBreak = regexp.MustCompile(`\s*[\r\n]\s*`)

// Run executes a command, and prints any error as one line. It returns the exit status: 0 for
// success, 2 for a wrong call, 3 for an undecided check, and 1 for any other failure.
func Run(root *cobra.Command) int {
	root.SilenceErrors, root.SilenceUsage, root.CompletionOptions.DisableDefaultCmd = true, true, true
	understood := false // Cobra's own errors all come before a command runs.
	root.PersistentPreRunE = func(c *cobra.Command, _ []string) error {
		err := cmp.Or(c.ValidateRequiredFlags(), c.ValidateFlagGroups())
		understood = err == nil
		return err
	}
	err := root.Execute()
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, root.Name()+":", lineBreak.ReplaceAllString(strings.TrimSpace(err.Error()), " "))
	switch {
	case !understood || errors.As(err, &UsageError{}):
		return 2
	case errors.As(err, &UndecidedError{}):
		return 3
	}
	return 1
}

// UntilInterrupt ends at the first Ctrl-C, so that a command can clean up or write its results.
// A second one kills.
func UntilInterrupt() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
