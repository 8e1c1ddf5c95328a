package engine

import (
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// requests are what the host has asked of the next frame.
type requests struct {
	reset    bool
	picks    []frame.Pick
	nextShot scene.Camera
	cutsSoon bool
}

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

// ResetOcclusion has the next frame drop the history of occlusion culling, as it does by itself
// when the camera jumps. It changes only how much is drawn, never the image.
func (r *Renderer) ResetOcclusion() { r.requests.reset = true }

// Visible reports whether any mesh at or under a node may have been seen in the latest frame that
// has returned its statistics: it was in the view, and not found to be occluded. A mesh that is
// newer than that frame counts as seen.
func (r *Renderer) Visible(world *scene.Scene, root scene.NodeID) bool {
	if r.passes == nil || world == nil {
		return false
	}
	for id := range world.Meshes(root) {
		if r.passes.Saw(id) {
			return true
		}
	}
	return false
}

var geometryNames = [...]string{settings.RasterGeometry: "raster", settings.ComputeGeometry: "compute", settings.HybridGeometry: "hybrid"}

// complete adds what only the GPU knew.
func (s *Stats) complete(found frame.Findings) {
	s.Occluded, s.Triangles = found.Occluded, s.Triangles+found.Triangles
	s.Exposure = float64(found.Exposure)
	for i, hit := range found.Picks {
		p := &s.Picks[i]
		p.Node, p.Distance, p.Position, p.Position64 = hit.Node, hit.Distance, vecmath.To32(hit.Position), hit.Position
	}
	if len(s.Picks) > 0 {
		s.Pick = s.Picks[len(s.Picks)-1]
	}
}
