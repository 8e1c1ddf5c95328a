//go:build nowindow

package main

import (
	"errors"

	"github.com/keel/keel/engine"
)

const builtWithoutWindow = "this demo was built with -tags nowindow"

func hasDisplay() bool { return false }

func (*viewFlags) show([]string) error {
	return errors.New(builtWithoutWindow + "; build it without, or use demo render")
}

func devicesOnDisplay() ([]engine.Device, error) { return devicesWithout(builtWithoutWindow) }
