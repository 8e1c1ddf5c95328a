package frame

import (
	"encoding/binary"
	"image"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/render/hud"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// Input is what one frame shows.
type Input struct {
	Source  *scene.Scene
	Elapsed time.Duration
	// SceneWidth is that of the first view. The others narrow by the same share.
	SceneWidth int
	// ParticleDensity is the share of particles to draw.
	ParticleDensity float32
	// Shed is how far rays and detail give way to the budget, from 0 to 1. A change of it resets nothing.
	Shed    float32
	HUD     *hud.HUD
	Picks   []Pick
	Cameras [MaxViews]ViewInput
}

// ViewInput is what one view of it shows. Its cameras are in the world, and a [View] measures its copies from the scene's Origin.
type ViewInput struct {
	Camera scene.Camera
	// Corner is its first pixel in the outputs. Texture or Mirror takes its picture instead, by its Role.
	Corner  image.Point
	Texture *image.NRGBA
	Mirror  scene.NodeID
	// Off leaves out its passes. The first view never is.
	Off bool
	// NextShot is the camera that a cut will soon go to, if CutsSoon is set.
	NextShot scene.Camera
	CutsSoon bool
	// ResetOcclusion drops the history of occlusion culling.
	ResetOcclusion bool
}

// Pick is a pixel of the output that the host asks about.
type Pick struct {
	Pixel       image.Point
	Translucent bool // Such surfaces count.
}

// Picked is the node in such a pixel, or zero, and where it is hit.
type Picked struct {
	Node     scene.NodeID
	Position mgl64.Vec3
	Distance float32
}

// Counts says how much a frame drew, in all its views.
type Counts struct {
	// Frame is its number, from 1.
	Frame                       int
	Instances, Triangles, Draws int
	Lights, DroppedLights       int
	ShadowMaps, Particles       int
	DeformedVertices            int
	AwaitingShaders             int
	BuildingTrees               bool

	Geometry settings.Geometry
	// HistoryDropped says why occlusion culling reset its history, if it did.
	HistoryDropped string
	// Warnings is valid until the next frame.
	Warnings []string
}

// Findings are what only the GPU knows of a frame.
type Findings struct {
	Occluded, Triangles int
	Exposure            float32 // The first view's.
	// Picks are in the order of the asking, and valid until the next frame's are collected.
	Picks []Picked
}

// LinearImage decodes the texels of the linear output, which are RGBA32F.
func LinearImage(texels []byte, width, height int) *hdr.Image {
	m := hdr.NewImage(width, height)
	for i := range m.Pix {
		m.Pix[i] = math.Float32frombits(binary.LittleEndian.Uint32(texels[i/3*16+i%3*4:]))
	}
	return m
}
