package lights

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/ibl"
	"github.com/keel/keel/scene"
)

// LacksLight reports whether a scene has neither a light nor an environment.
func LacksLight(world *scene.Scene) bool {
	for _, n := range world.Nodes() {
		if n.Light.Kind != scene.NoLight {
			return false
		}
	}
	return world.Environment == scene.Environment{}
}

// AddDaylight gives a scene the default sky and sun.
func AddDaylight(world *scene.Scene) {
	toSun := mgl32.Vec3{0.45, 1, 0.18}.Normalize()
	world.Environment.Panorama = ibl.Sky(toSun)
	world.Add(scene.Sun(toSun.Mul(-1), 8))
}
