// Package capsule fits capsules to a skinned mesh, to stand for it in soft shadows.
package capsule

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// Capsule is the space within Radius of the segment from A to B. It is in the mesh's bind space,
// so its joint's world transform times its inverse bind matrix places it.
type Capsule struct {
	// Joint indexes the skin's joints. It is -1 for the part of a mesh that no joint moves.
	Joint  int
	A, B   mgl32.Vec3
	Radius float32
}

// Fit returns at most limit capsules, the one that stands for most of the surface first. Each
// follows the skin that one joint dominates, with that of slight joints nearby, such as fingers.
// A mesh without influences gives one capsule, and one without area gives none.
// The same mesh always gives the same capsules.
func Fit(mesh *scene.Mesh, limit int) []Capsule {
	if mesh == nil || limit < 1 {
		return nil
	}
	var capsules []Capsule
	for _, l := range findLimbs(sampleSurface(mesh), limit) {
		c := enclose(l.points)
		c.Joint = l.joint
		capsules = append(capsules, c)
	}
	return capsules
}
