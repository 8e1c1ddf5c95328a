//go:build nowindow

package main

import (
	"errors"

	"github.com/keel/keel/engine"
)

func openWindow(*engine.Config, func()) (screen, func(), error) {
	return nil, nil, errors.New("this build has no window; give -out FILE, or build without -tags nowindow")
}
