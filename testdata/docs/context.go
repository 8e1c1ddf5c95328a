// Package main is what the fragments of Go in the docs take for granted.
package main

import (
	"context"
	"image"
	"image/color"
	"io/fs"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/asset/shader"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

var (
	ctx   context.Context
	err   error
	dt    time.Duration
	files fs.FS

	r          *engine.Renderer
	config     engine.Config
	extensions []string

	world, model          *scene.Scene
	camera, first, second scene.Camera
	material              *scene.Material
	white                 color.NRGBA
	cursor                image.Point

	levels  chan loaded
	arrived loaded
)

type loaded struct {
	level *scene.Scene
	held  *engine.Preloaded
}

func createSurface(instance uintptr) (uint64, error)
