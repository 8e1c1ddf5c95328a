package engine

import (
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
