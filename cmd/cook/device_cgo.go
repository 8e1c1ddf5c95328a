//go:build cgo

package main

import (
	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
)

func bakeDevice(name string) (*scene.BakeDevice, error) {
	return engine.BakeDevice(engine.Config{Device: name}), nil
}
