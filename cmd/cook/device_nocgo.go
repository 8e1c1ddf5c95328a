//go:build !cgo

package main

import (
	"github.com/keel/keel/internal/app/cli"
	"github.com/keel/keel/scene"
)

func bakeDevice(name string) (*scene.BakeDevice, error) {
	if name != "" {
		return nil, cli.Usagef("--device %s: this cook was built without cgo, so it bakes only on the CPU", name)
	}
	return nil, nil
}
