//go:build nowindow

package main

import (
	"errors"

	"github.com/keel/keel/engine"
)

func playInWindow(*game, engine.Config) error {
	return errors.New("this build has no window; give -out FILE, or build without -tags nowindow")
}
