package engine

import (
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
)

// Pick says what a frame shows in one pixel.
type Pick struct {
	// Asked is set if [Renderer.Pick] was called before the frame, with this Pixel.
	Asked bool
	Pixel image.Point
	// Node has the mesh that is seen there. It is zero if there is none, or if it has since been removed.
	Node scene.NodeID
	// Position is the point of the mesh in the world, and Distance is how far that is from the camera.
	Position mgl32.Vec3
	Distance float32
	// Position64 is Position with all its digits, for a point that is far from the world's origin.
	Position64 mgl64.Vec3
}

// Pick asks what the next frame shows in a pixel of the output. Nothing waits for it: the answer is
// in that frame's [Stats], which Render returns two calls later, and [Renderer.Finish] at once.
// It looks through glass, blended surfaces, lines and points. A frame answers its last 256 calls, and
// [scene.Scene.ModelRoot] leads from an answer to its model.
func (r *Renderer) Pick(pixel image.Point) { r.pick(frame.Pick{Pixel: pixel}) }

// PickNearest is [Renderer.Pick] that stops at glass, and at blended surfaces whose alpha is 0.1 or more.
func (r *Renderer) PickNearest(pixel image.Point) {
	r.pick(frame.Pick{Pixel: pixel, Translucent: true})
}

const maxPicks = 256

// pick keeps the latest, since [Stats.Pick] is the answer to that.
func (r *Renderer) pick(p frame.Pick) {
	if len(r.requests.picks) == maxPicks {
		r.requests.picks = slices.Delete(r.requests.picks, 0, 1)
	}
	r.requests.picks = append(r.requests.picks, p)
}
