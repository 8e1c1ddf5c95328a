// Package main is what the fragments of Go in the docs take for granted.
package main

import (
	"context"
	"embed"
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/dialog"
	"github.com/keel/keel/asset/geocache"
	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/asset/ies"
	"github.com/keel/keel/asset/layered"
	"github.com/keel/keel/asset/lighting"
	"github.com/keel/keel/asset/shader"
	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/asset/water"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/fx"
	"github.com/keel/keel/fx/fluid"
	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/scaling"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/significance"
	"github.com/keel/keel/video"
)

var (
	ctx     context.Context
	err     error
	running bool
	dt      time.Duration
	seconds float64
	aspect  float32
	files   fs.FS
	file    *os.File

	r          *engine.Renderer
	config     engine.Config
	window     *engine.Window
	base, next settings.Settings
	ui         engine.UIList
	find, ink  engine.CustomPass

	world, model, nothing                 *scene.Scene
	camera, first, second, behindTheGlass scene.Camera
	node, torch, hero, fox, head          scene.NodeID
	material                              *scene.Material
	box                                   mgl32.Mat4
	a, b                                  mgl32.Vec3
	minimap                               *image.NRGBA
	screen                                image.Rectangle
	white                                 color.NRGBA
	enemy                                 scene.NodeID
	selected                              scene.NodeID
	hurt                                  float32
	cursor                                image.Point
)

// A host's own Vulkan.
var (
	instance, physical, device, queue uintptr
	family, format, layout            uint32
	target, timeline, n               uint64
	queueMutex                        sync.Mutex

	extensions, optionalNamesThatYouEnabled []string
)

func createSurface(instance uintptr) (uint64, error)

// A host's own game.
var (
	mine                cook.Helper
	audio               dialog.Mixer
	nozzle, drill, hull fluid.Shape
	aim                 mgl32.Vec2
	throttle            float32
	ship                struct{ Heat func(celsius float32) }
	crate               struct {
		Position mgl32.Vec3
		Push     func(mgl32.Vec3)
	}

	ready   chan error
	levels  chan loaded
	arrived loaded
	baked   *lighting.Baked
	crypt   *scene.Scene
	results chan result
)

type loaded struct {
	level *scene.Scene
	held  *engine.Preloaded
}

type result struct {
	model *scene.Scene
	err   error
}

func showProgress(share float64)
func simulate()
func handle([]sequence.Event)
func loadAndPreload(context.Context, *engine.Renderer)
func timings(frame int) (f struct{ scale, gpuMS, fixedMS, cpuMS float32 }, ok bool)
func draw(scale float32)
