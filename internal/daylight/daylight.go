// Package daylight is the sky and sun of a scene that has no light of its own.
package daylight

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/ibl"
	"github.com/keel/keel/scene"
)

// Lacks reports whether a scene has neither a light nor an environment.
func Lacks(world *scene.Scene) bool {
	for _, n := range world.Nodes() {
		if n.Light.Kind != scene.NoLight {
			return false
		}
	}
	return world.Environment == scene.Environment{}
}

// Add gives a scene the default sky and sun.
func Add(world *scene.Scene) {
	toSun := mgl32.Vec3{0.45, 1, 0.18}.Normalize()
	world.Environment.Panorama = ibl.Sky(toSun)
	world.Add(scene.Sun(toSun.Mul(-1), 8))
}
