// Package drawing is the contract between packages engine and passes, kept out of the public API.
package drawing

import (
	"context"
	"encoding/binary"
	"image"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/render/hostpass"
	"github.com/keel/keel/internal/render/hud"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// Renderer draws frames of one scene at a time.
type Renderer interface {
	// Configure prepares for a Config, and leaves the last in force if it fails.
	// It replaces the Runner only if the frame needs other passes or targets.
	// Unless the Config was prepared for, that waits for the device and frees the old Runner.
	// If it was, the old one lasts until the end of the second Draw from now.
	Configure(Config) (prepared bool, err error)
	// Prepare does the slow part of Configure. It may be called beside other calls, but for Close.
	Prepare(context.Context, Config) error
	// PreloadShaders compiles a scene's custom materials, and until release also for each new Config.
	// It may be called beside any other call, with a handle of its own on the device.
	PreloadShaders(context.Context, *gpu.Device, *scene.Scene) (release func(), err error)
	// SetGrade replaces the grade with a valid one, or with nil for none.
	SetGrade(*hdr.LUT) error
	// SwapUI and SwapLines take what is drawn over the image, and leave the last in its place.
	SwapUI(*UI) error
	SwapLines(*[]spirv.Line) error
	// Runner returns the compiled frame.
	Runner() *graph.Runner
	// Draw submits a frame.
	Draw(Input) (Counts, error)
	// Collect returns what the GPU found in a frame that is over, by its [Counts.Report].
	Collect(report int) Findings
	// Saw reports whether the frame that was last collected saw a node's mesh.
	Saw(scene.NodeID) bool
	// World returns the scene's copy on the device.
	World() *gpuscene.Scene
	// Output returns the image that holds an output of the last frame.
	Output(encoding int) (gpu.Source, error)
	Close()
}

// Config is what stays the same from frame to frame.
type Config struct {
	Width, Height int
	Settings      settings.Settings
	// Outputs has a bit for each of package spirv's encodings that is wanted.
	Outputs uint8
	// View is one of package spirv's views.
	View uint32
	// Custom is the host's own passes, or nil.
	Custom *hostpass.Set
	// Poison is passed on to [graph.Graph].
	Poison *float32
	// Unculled draws every cluster, as a reference for tests.
	Unculled bool
	// StripRoom, if not zero, is how many strips the compute rasteriser may queue, so that tests can fill it.
	StripRoom int
	// KeyRoom is the same for the lists of particles in tiles.
	KeyRoom int
}

// SceneSize returns the size of the scene at full width.
func (c *Config) SceneSize() (width, height int) {
	factor := float64(c.Settings.Supersample / c.Settings.Upscale)
	return max(int(float64(c.Width)*factor+0.5), 1), max(int(float64(c.Height)*factor+0.5), 1)
}

// Input is what one frame shows.
type Input struct {
	Scene      *scene.Scene
	Camera     scene.Camera
	Elapsed    time.Duration
	SceneWidth int
	HUD        *hud.HUD
	// ParticleDensity is the share of particles to draw.
	ParticleDensity float32
	// ResetOcclusion drops the history of occlusion culling.
	ResetOcclusion bool
	// Pick is a pixel of the output, if Picks is set.
	Pick  image.Point
	Picks bool
}

// Counts says how much a frame drew.
type Counts struct {
	Instances, Triangles, Draws int
	Lights, DroppedLights       int
	ShadowMaps, Particles       int
	AwaitingShaders             int

	Geometry settings.Geometry
	// HistoryDropped says why occlusion culling began afresh, if it did.
	HistoryDropped string
	Report         int
	// Warnings is valid until the next frame.
	Warnings []string
}

// Findings are what only the GPU knows of a frame.
type Findings struct {
	Occluded, Triangles int
	// Picked is the node in the pixel that was asked for, or zero. Position is where it is hit.
	Picked   scene.NodeID
	Position mgl32.Vec3
	Distance float32
}

// LinearImage decodes the texels of the linear output, which are RGBA32F.
func LinearImage(texels []byte, width, height int) *hdr.Image {
	m := hdr.NewImage(width, height)
	for i := range m.Pix {
		m.Pix[i] = math.Float32frombits(binary.LittleEndian.Uint32(texels[i/3*16+i%3*4:]))
	}
	return m
}
