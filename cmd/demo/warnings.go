package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"sync"
)

// warningPrinter prints each of a renderer's warnings once, as those of a loader are printed.
type warningPrinter struct{}

var printedWarnings sync.Map

func (warningPrinter) Enabled(_ context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn
}

func (warningPrinter) Handle(_ context.Context, r slog.Record) error {
	if r.NumAttrs() > 0 { // It is about the device, which copes, and not about the picture.
		return nil
	}
	if _, printed := printedWarnings.LoadOrStore(r.Message, true); !printed {
		fmt.Fprintln(os.Stderr, "warning:", r.Message)
	}
	return nil
}

func (p warningPrinter) WithAttrs([]slog.Attr) slog.Handler { return p }
func (p warningPrinter) WithGroup(string) slog.Handler      { return p }
